#pragma once

#include <string_view>

#include "domain/link/link_search_repo.hpp"
#include "domain/link/services/link_service.hpp"

namespace tinyhop::link {

// Changes to many links at once, for admins. Each is made in small commits, so other writers go on,
// and can be run again after a failure. Calls may block, and are safe from any thread.
class LinkAdmin {
 public:
  LinkAdmin(LinkService& service, LinkRepo& links, LinkSearchRepo& search,
            account::Directory& directory, const Clock& clock)
      : service_(service), links_(links), search_(search), directory_(directory), clock_(clock) {}

  // Returns the number of links moved.
  Result<std::size_t> transfer_all(const account::Actor& actor, std::string_view from,
                                   std::string_view to);

  // The same for the links that have no owner, anonymous ones included.
  Result<std::size_t> transfer_ownerless(const account::Actor& actor, std::string_view to);
  Result<bool> has_ownerless();

  // Blocks every link that the anonymous creator of this one has made lately. Returns their number.
  Result<std::size_t> block_creator(const account::Actor& actor, const LinkKey& key);

 private:
  Result<std::size_t> hand_over_all(const account::Actor& actor, const account::Owner& giver,
                                    std::string_view to);

  LinkService& service_;
  LinkRepo& links_;
  LinkSearchRepo& search_;
  account::Directory& directory_;
  const Clock& clock_;
};

}  // namespace tinyhop::link
