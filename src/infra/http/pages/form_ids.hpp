#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "domain/base/crypto.hpp"
#include "infra/http/routing/request_fields.hpp"

namespace tinyhop::http::pages {

// Each form that is shown carries a random id in a hidden field. A double tap, a reload or a retry
// sends the same id again, so the repeat can be recognised with no script and no cookie.
// Safe from any thread.
class FormIds {
 public:
  static constexpr const char* field = "form_id";

  FormIds(Random& random, const Hasher& hasher) : random_(random), hasher_(hasher) {}

  [[nodiscard]] std::string fresh() const { return random_.base62(length); }

  // Equal for two submissions of one form with the same `context`, which it does not reveal.
  // Nothing for a form without such an id, as a script would send.
  [[nodiscard]] Result<std::optional<std::int64_t>> digest(const Fields& form,
                                                           std::string_view context) const {
    std::string id = TRY(form.text(field)).value_or("");
    if (id.size() != length) return std::nullopt;
    return std::optional(static_cast<std::int64_t>(hasher_.sha256(id.append(context)).prefix()));
  }

 private:
  static constexpr std::size_t length = 22;

  Random& random_;
  const Hasher& hasher_;
};

}  // namespace tinyhop::http::pages
