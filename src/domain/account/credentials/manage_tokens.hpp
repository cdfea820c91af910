#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "domain/base/crypto.hpp"
#include "domain/base/ids.hpp"

namespace tinyhop::account {

// Proof of having made an anonymous link. Signed rather than stored. Safe from any thread.
class ManageTokens {
 public:
  static constexpr std::string_view prefix = "thm_";

  ManageTokens(const Hasher& hasher, std::string secret)
      : hasher_(hasher), secret_(std::move(secret)) {}

  [[nodiscard]] std::string issue(LinkId link) const;
  [[nodiscard]] std::optional<LinkId> verify(std::string_view token) const;

 private:
  const Hasher& hasher_;
  std::string secret_;
};

}  // namespace tinyhop::account
