#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "domain/account/account.hpp"
#include "domain/base/result.hpp"
#include "domain/link/link.hpp"

namespace tinyhop::link {

enum class Order { newest, most_clicked };

// A place in a list, which runs from the greatest to the least. By default, before the first link.
struct Cursor {
  std::int64_t rank = std::numeric_limits<std::int64_t>::max();
  LinkId id = LinkId::none;

  static Cursor at(const Link& link, Order order) {
    return {order == Order::newest ? link.created_at.time_since_epoch().count() : link.clicks,
            link.id};
  }

  friend auto operator<=>(const Cursor&, const Cursor&) = default;
};

// A word that is searched for, in lower case. It may be any part of a link's `search_words_of` or
// target.
struct SearchWord {
  std::string text;
  std::string in_target = text;  // Differs for a host name that is not ASCII.
};

struct LinkFilter {
  std::optional<AccountId> owner{};  // Else anyone's.
  std::optional<State> state{};      // Else any but deleted.
  std::optional<Instant> expired_by{};
  bool has_options = false;
  std::optional<url::Target> target{};
  std::string tag{};
  std::vector<SearchWord> words{};   // All of them.
  std::vector<std::string> codes{};  // Any one of them, as a code or an alias.
  std::optional<std::string> domain{};
};

// Finds links by anything but their code. Calls may block, and are safe from any thread.
class LinkSearchRepo {
 public:
  virtual ~LinkSearchRepo() = default;

  virtual Result<account::Page<Link>> list(const LinkFilter& filter, Order order, Cursor after,
                                           std::size_t limit) = 0;

  // Every link, a step at a time, in order of id.
  virtual Result<account::Page<Link>> scan(LinkId after, std::size_t limit) = 0;

  // In any state.
  virtual Result<std::vector<LinkId>> owned_by(AccountId owner, std::size_t limit) = 0;

  // The links with the same creator mark as this one, which is among them. None if it has no mark.
  virtual Result<std::vector<LinkId>> by_same_creator(LinkId link) = 0;

  virtual Result<std::vector<std::string>> tags_of(AccountId owner, std::size_t limit) = 0;
};

}  // namespace tinyhop::link
