#include "infra/redis/redis_entry_repo.hpp"

#include <algorithm>
#include <ranges>
#include <thread>
#include <tuple>

#include "infra/redis/entry_record.hpp"

namespace tinyhop::redis {
namespace {

constexpr char lease_sign = '~';  // No record begins with it.
constexpr Duration lease_lifetime = std::chrono::seconds(2);
constexpr Duration miss_lifetime = std::chrono::seconds(60);
constexpr Duration longest_nap = std::chrono::milliseconds(16);

}  // namespace

struct RedisEntryRepo::Lookup {
  void read(redirect::EntryRepo& repo, const Places& places) {
    if (places.empty()) return;
    std::vector<link::LinkKey> asked;
    for (const std::size_t place : places) asked.push_back(keys[place]);
    std::vector<Result<redirect::EntryPtr>> found = repo.find(asked);
    for (auto&& [place, result] : std::views::zip(places, found)) {
      results[place] = std::move(result);
    }
  }

  void bypass(const Places& places) { bypassed.append_range(places); }

  std::span<const link::LinkKey> keys;
  std::vector<Result<redirect::EntryPtr>> results{keys.size(), redirect::EntryPtr()};
  Places bypassed{};
  Invalidator::View view{};
  std::string lease{};
};

std::vector<Result<redirect::EntryPtr>> RedisEntryRepo::find(std::span<const link::LinkKey> keys) {
  Lookup lookup{keys};
  Places wanted;
  for (std::size_t place = 0; place < keys.size(); ++place) {
    const bool is_usable =
        ports_.client.is_up() && ports_.invalidator.has_caught_up_with(keys[place].text());
    (is_usable ? wanted : lookup.bypassed).push_back(place);
  }
  lookup.view = ports_.invalidator.view();

  const Tick deadline = ports_.clock.tick() + ports_.client.timeout();
  for (Duration nap(1); !wanted.empty(); nap = std::min(2 * nap, longest_nap)) {
    wanted = claim(lookup, wanted);
    if (wanted.empty() || ports_.clock.tick() >= deadline) break;
    std::this_thread::sleep_for(nap);
  }

  lookup.bypass(wanted);
  ports_.client.counters().bypasses += std::ssize(lookup.bypassed);
  lookup.read(ports_.source, lookup.bypassed);
  return std::move(lookup.results);
}

RedisEntryRepo::Places RedisEntryRepo::claim(Lookup& lookup, const Places& wanted) {
  const auto& [generation, least_position] = lookup.view;
  Words keys{ports_.invalidator.mark_key()};
  for (const std::size_t place : wanted) {
    keys.push_back(ports_.invalidator.entry_key(generation, lookup.keys[place].text()));
  }
  lookup.lease = lease_sign + std::to_string(ports_.random.number());
  const Result<Words> values =
      ports_.client.run("claim_entries.lua", keys,
                        {generation, std::to_string(least_position), lookup.lease,
                         std::to_string(lease_lifetime.count())});
  if (!values || values->size() != wanted.size()) {
    if (values) ports_.invalidator.doubt();
    lookup.bypass(wanted);
    return {};
  }

  Places leased;
  Places awaited;
  for (const auto& [place, value] : std::views::zip(wanted, *values)) {
    if (value.empty()) {
      leased.push_back(place);
    } else if (value.front() == lease_sign) {
      awaited.push_back(place);
    } else if (std::optional<redirect::EntryPtr> entry = entry_in(value)) {
      lookup.results[place] = std::move(*entry);
      ++ports_.client.counters().hits;
    } else {
      lookup.bypassed.push_back(place);
    }
  }
  if (!leased.empty()) fill(lookup, leased);
  return awaited;
}

void RedisEntryRepo::fill(Lookup& lookup, const Places& leased) {
  ports_.client.counters().misses += std::ssize(leased);
  lookup.read(ports_.primary, leased);

  Words keys;
  Words arguments{lookup.lease};
  for (const std::size_t place : leased) {
    const Result<redirect::EntryPtr>& entry = lookup.results[place];
    keys.push_back(ports_.invalidator.entry_key(lookup.view.generation, lookup.keys[place].text()));
    arguments.push_back(entry ? record_of(*entry) : "");
    arguments.push_back(std::to_string(entry ? lifetime_of(*entry).count() : 0));
    if (!entry) lookup.bypassed.push_back(place);  // A replica may still know.
  }
  std::ignore = ports_.client.run("fill_entries.lua", keys, arguments);
}

// A link that has already expired is kept as briefly as an unknown code.
Duration RedisEntryRepo::lifetime_of(const redirect::EntryPtr& entry) const {
  if (!entry) return std::min(miss_lifetime, ttl_);
  if (!entry->expires_at) return ttl_;
  const Duration left = *entry->expires_at - ports_.clock.now();
  return std::min(left > Duration::zero() ? left : miss_lifetime, ttl_);
}

}  // namespace tinyhop::redis
