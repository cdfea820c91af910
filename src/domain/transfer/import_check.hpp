#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "domain/link/services/link_builder.hpp"

namespace tinyhop::transfer {

// A link as a file describes it, unchecked.
struct ImportedLink {
  link::LinkRequest request;  // Its domain is the one that the link had at its source.
  bool is_native = false;     // From tinyhop's own export, in which nothing is left to defaults.
  std::vector<std::string> aliases{};
  link::State state = link::State::live;
  bool has_generated_code = false;
  std::optional<Instant> created_at{};
  std::optional<Instant> changed_at{};
  std::optional<Instant> last_visited_at{};
  std::int64_t clicks = 0;
  std::int64_t visits_used = 0;
  bool lacks_its_password = false;
};

// Holds imported links to the rules of any new link, except that their times may have passed.
// Serves one import, on one thread at a time.
class ImportCheck {
 public:
  struct Ports {
    const link::LinkRules& rules;
    const Clock& clock;
    std::optional<Duration> default_lifetime;
  };

  struct Choices {
    std::optional<std::string> owner{};  // Else the file's if the actor acts for it, or the actor.
    bool keep_domains = false;           // As is always done for tinyhop's own files.
  };

  static Result<ImportCheck> open(const Ports& ports, const account::Actor& actor,
                                  const Choices& choices);

  // The link has no id yet, and an empty code if it is to get a generated one.
  Result<link::Link> admit(ImportedLink imported);

 private:
  ImportCheck(const Ports& ports, account::Actor actor) : ports_(ports), actor_(std::move(actor)) {}

  Result<account::Owner> owner_of(const ImportedLink& imported);

  Ports ports_;
  account::Actor actor_;
  std::optional<account::Owner> chosen_owner_;
  bool keeps_domains_ = false;
  std::map<std::string, account::Owner> owners_;  // Those that the file has named so far.
};

}  // namespace tinyhop::transfer
