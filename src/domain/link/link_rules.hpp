#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "domain/account/actor.hpp"
#include "domain/account/directory.hpp"
#include "domain/link/code.hpp"
#include "domain/link/code_repo.hpp"
#include "domain/link/domains.hpp"
#include "domain/link/fields.hpp"
#include "domain/link/screen.hpp"

namespace tinyhop::link {

// An import keeps what another shortener allowed: an expiry that has passed and, if an operator
// runs it, codes that differ in letter case alone.
enum class Origin { request, import };

// What each part of a link may be, whether it is being created or edited. A failure names the
// field. Calls may block, and are safe from any thread.
class LinkRules {
 public:
  struct Ports {
    const TargetParser& targets;
    const Unicode& unicode;
    const Screen& screen;
    CodeRepo& codes;
    account::Directory& directory;
    const Domains& domains;
    const LinkPasswords& passwords;
    const Clock& clock;
  };

  LinkRules(const Ports& ports, Target base_url) : ports_(ports), base_url_(std::move(base_url)) {}

  [[nodiscard]] Result<Target> target(std::string_view input, AccountId owner) const;

  // Values for `link`, with each target checked like the main one. Takes long if a password is
  // given. Once it has them, the link must pass `check_together`.
  [[nodiscard]] Result<FieldValues> fields(const FieldInputs& inputs, const Link& link,
                                           Origin origin) const;

  // What only the fields as a whole can show to be wrong.
  static Result<void> check_together(const Link& link);

  // One of the service's domains, as a LinkKey has it. Empty text is the default one.
  [[nodiscard]] Result<std::string> domain(std::string_view input) const;

  // If the target is below the base URL on one of the service's domains, or on this one, the rest
  // of its path, not decoded.
  [[nodiscard]] std::optional<std::string> own_path(const Target& target) const;
  [[nodiscard]] std::optional<std::string> path_on(const Domain& domain,
                                                   const Target& target) const;

  // Whether the code is free is for the store to say. This only keeps it from capturing visitors
  // who type another owner's code in the wrong case.
  [[nodiscard]] Result<Code> code(std::string_view input, const account::Actor& actor,
                                  const Link& link, Origin origin) const;

  // A user or a team, by name. Only an admin may name a team that is not theirs.
  [[nodiscard]] Result<account::Owner> owner(std::string_view name,
                                             const account::Actor& actor) const;

  // The same, if the actor acts for it.
  [[nodiscard]] Result<account::Owner> own_account(std::string_view name,
                                                   const account::Actor& actor) const;

  [[nodiscard]] Status status(const Link& link) const;

  // False if it is known that no link has it.
  [[nodiscard]] bool may_occur(Status status) const;

 private:
  Ports ports_;
  Target base_url_;
};

inline constexpr std::string_view own_link_refusal = "is already a short link of this service";

Error code_taken(std::string_view code);

}  // namespace tinyhop::link
