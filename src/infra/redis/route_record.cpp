#include "infra/redis/route_record.hpp"

#include "domain/ascii.hpp"
#include "domain/packing.hpp"

namespace tinyhop::redis {

std::string record_of(const link::RoutePtr& route) {
  std::string record;
  put_number(record, route ? 1 : 0);
  if (!route) return record;

  // This stops compiling when Route gains a member. The bar is set above this cache.
  const auto& [id, owner, state, bar, expires_at, target, options] = *route;
  put_number(record, static_cast<std::uint64_t>(id));
  put_number(record, static_cast<std::uint64_t>(owner));
  put_number(record, static_cast<std::uint64_t>(state));
  put_number(record, expires_at ? 1 : 0);
  if (expires_at) put_number(record, expires_at->time_since_epoch().count());
  put_text(record, target.url());
  put_text(record, options.bytes());
  return record;
}

std::optional<link::RoutePtr> route_in(std::string_view record) {
  constexpr auto states = static_cast<std::uint64_t>(link::State::purged) + 1;
  Unpacker in(record);
  link::RoutePtr route;
  if (in.number_below(2) == 1) {
    const auto id = static_cast<LinkId>(in.number_below(INT64_MAX));
    const auto owner = static_cast<AccountId>(in.number_below(INT64_MAX));
    const auto state = static_cast<link::State>(in.number_below(states));
    std::optional<Instant> expires_at;
    if (in.number_below(2) == 1) expires_at = Instant(Duration(in.number_below(UINT64_MAX)));
    const std::string_view url = in.text();
    in.require(std::ranges::none_of(url, ascii::is_control));
    Result<link::PackedOptions> options = link::PackedOptions::from_bytes(in.text());
    if (!options) return std::nullopt;
    route = std::make_shared<const link::Route>(
        link::Route{id, owner, state, link::Bar::none, expires_at,
                    link::Target::trusted(std::string(url)), std::move(*options)});
  }
  if (in.damaged() || in.more()) return std::nullopt;
  return route;
}

}  // namespace tinyhop::redis
