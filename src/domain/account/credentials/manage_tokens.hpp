#pragma once

#include <map>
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

  // Each by the first link that it is for. A restored database gives ids to new links that lost
  // ones had, so it takes a new secret from there on.
  using Secrets = std::map<LinkId, std::string>;

  ManageTokens(const Hasher& hasher, std::string first_secret, Secrets later_secrets = {})
      : hasher_(hasher),
        first_secret_(std::move(first_secret)),
        later_secrets_(std::move(later_secrets)) {}

  [[nodiscard]] std::string issue(LinkId link) const;
  [[nodiscard]] std::optional<LinkId> verify(std::string_view token) const;

 private:
  const Hasher& hasher_;
  std::string first_secret_;
  Secrets later_secrets_;
};

}  // namespace tinyhop::account
