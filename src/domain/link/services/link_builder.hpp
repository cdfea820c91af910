#pragma once

#include <optional>
#include <string>

#include "domain/link/services/link_rules.hpp"

namespace tinyhop::link {

// A link as a user asks for it, unchecked.
struct LinkRequest {
  std::string url;
  std::optional<std::string> code{};
  std::optional<std::string> owner{};
  std::string domain{};
  FieldInputs fields{};
  std::optional<Duration> lifetime{};  // In place of the default one.
};

// Holds a request to the rules of any new link, whether it is being created or imported.
struct LinkBuilder {
  struct Built {
    Link link;     // With no id yet, and an empty code if it is to get a generated one.
    bool is_bare;  // Nothing was asked for but the target.
  };

  // Takes long if the request sets a password.
  [[nodiscard]] Result<Built> build(const LinkRequest& request, account::Owner owner) const;

  // A code or an alias for `link`.
  [[nodiscard]] Result<url::Code> code_for(const Link& link, std::string_view text) const;

  const LinkRules& rules;
  const account::Actor& actor;
  Origin origin;
  Instant now;
  std::optional<Duration> default_lifetime;
};

}  // namespace tinyhop::link
