#include "domain/link/services/link_finder.hpp"

#include <algorithm>
#include <set>

#include "domain/base/ascii.hpp"
#include "domain/link/footprint.hpp"

namespace tinyhop::link {
namespace {

State state_behind(Status status) {
  switch (status) {
    case Status::disabled: return State::disabled;
    case Status::blocked: return State::blocked;
    case Status::deleted: return State::deleted;
    case Status::retired: return State::retired;
    default: return State::live;
  }
}

std::vector<AccountId> accounts_of(const account::Actor& actor) {
  std::vector<AccountId> accounts = actor.teams;
  if (actor.is_user()) accounts.push_back(actor.id);
  return accounts;
}

// Ends the page where it is full, or before the first link that is past `horizon`.
void trim_page(account::Page<Link>& page, std::size_t limit, Order order,
               const std::optional<Cursor>& horizon) {
  std::size_t count = 0;
  std::size_t bytes = 0;
  const auto end = std::ranges::find_if(page.items, [&](const Link& link) {
    if (count++ == limit || bytes >= account::max_page_bytes) return true;
    bytes += footprint_of(link);
    return Cursor::at(link, order) < horizon;
  });
  page.has_more |= end != page.items.end();
  page.items.erase(end, page.items.end());
}

}  // namespace

// The store knows nothing of bans and suspensions, so a status is checked here, and more is read
// until the page is full. That stops at either maximum, with a cursor from which to go on.
Result<LinkPage> LinkFinder::list(const account::Actor& actor, const LinkQuery& query) {
  constexpr std::size_t max_examined = 100'000;
  constexpr std::size_t max_examined_bytes = std::size_t{128} << 20U;
  const std::vector<LinkFilter> filters = TRY(filters_for(actor, query));
  LinkPage page;
  if (query.status && !rules_.may_occur(*query.status)) return page;
  Cursor after = query.after;
  std::size_t page_bytes = 0;
  std::size_t examined = 0;
  std::size_t examined_bytes = 0;
  for (std::size_t step = query.limit + 1;
       page_bytes < account::max_page_bytes && examined < max_examined &&
       examined_bytes < max_examined_bytes;
       step = max_limit) {
    account::Page<Link> candidates = TRY(merged(filters, query, after, step));
    for (Link& link : candidates.items) {
      const bool wanted = !query.status || rules_.status(link) == *query.status;
      const bool is_full =
          page.links.size() == query.limit || page_bytes >= account::max_page_bytes;
      if (wanted && is_full) return LinkPage{std::move(page.links), after};
      after = Cursor::at(link, query.order);
      const std::size_t bytes = footprint_of(link);
      ++examined;
      examined_bytes += bytes;
      if (!wanted) continue;
      page_bytes += bytes;
      page.links.push_back(std::move(link));
    }
    if (!candidates.has_more) return page;
  }
  page.next = after;
  return page;
}

Result<std::vector<std::string>> LinkFinder::tags(const account::Actor& actor) {
  std::set<std::string> tags;
  for (const AccountId owner : accounts_of(actor)) {
    const std::vector<std::string> own = TRY(links_.tags_of(owner, max_tags_listed));
    tags.insert(own.begin(), own.end());
  }
  return std::vector(tags.begin(), std::next(tags.begin(), std::min(tags.size(), max_tags_listed)));
}

Result<std::vector<LinkFilter>> LinkFinder::filters_for(const account::Actor& actor,
                                                        const LinkQuery& query) const {
  const auto normal = [&](const std::optional<std::string>& text) {
    return unicode_.nfc(ascii::trim(text.value_or(""))).value_or("");
  };
  if (query.text && query.text->size() > max_text_size) {
    return Error{Fault::invalid, "must be at most " + std::to_string(max_text_size) + " bytes",
                 "q"};
  }
  LinkFilter filter{.tag = normal(query.tag), .text = unicode_.lower(normal(query.text))};
  if (query.url) filter.target = TRY(targets_.parse(*query.url).in("url"));
  if (query.domain) filter.domain = TRY(rules_.targets().domain(*query.domain));
  if (query.status) filter.state = state_behind(*query.status);
  if (query.status == Status::expired) filter.expired_by = clock_.now();
  filter.has_options = query.status == Status::scheduled || query.status == Status::used_up ||
                       query.status == Status::unreadable;

  if (query.owner) filter.owner = TRY(rules_.own_account(*query.owner, actor)).id;
  if (query.owner || actor.spans_owners) return std::vector{filter};
  std::vector<LinkFilter> filters;
  for (const AccountId owner : accounts_of(actor)) filters.emplace_back(filter).owner = owner;
  return filters;
}

// Past the end of one owner's page, that owner's links are unknown, so the merged page ends too.
Result<account::Page<Link>> LinkFinder::merged(const std::vector<LinkFilter>& filters,
                                               const LinkQuery& query, Cursor after,
                                               std::size_t limit) {
  const auto place_of = [&](const Link& link) { return Cursor::at(link, query.order); };
  account::Page<Link> page;
  std::optional<Cursor> horizon;
  for (const LinkFilter& filter : filters) {
    if (query.is_abandoned && query.is_abandoned()) {
      return Error{Fault::unavailable, "the search was given up, as nobody waits for it"};
    }
    account::Page<Link> own = TRY(links_.list(filter, query.order, after, limit));
    if (own.has_more) horizon = std::max(horizon, std::optional(place_of(own.items.back())));
    page.has_more |= own.has_more;
    const auto middle =
        page.items.insert(page.items.end(), std::make_move_iterator(own.items.begin()),
                          std::make_move_iterator(own.items.end()));
    std::ranges::inplace_merge(page.items, middle, std::greater(), place_of);
    trim_page(page, limit, query.order, horizon);
    if (page.has_more) horizon = place_of(page.items.back());
  }
  return page;
}

}  // namespace tinyhop::link
