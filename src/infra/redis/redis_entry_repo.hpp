#pragma once

#include "domain/redirect/entry.hpp"
#include "infra/redis/invalidator.hpp"

namespace tinyhop::redis {

// Entries that the whole fleet shares. Whatever Redis cannot answer, `source` does.
//
// The first instance to miss an entry takes a lease on its key, and the others wait for it, up to
// the client's timeout. An entry is stored only while its lease stands.
class RedisEntryRepo final : public redirect::EntryRepo {
 public:
  struct Ports {
    redirect::EntryRepo& source;
    redirect::EntryRepo& primary;  // For what is stored: it must see every commit, heard of or not.
    Client& client;
    Invalidator& invalidator;
    const Clock& clock;
    Random& random;
  };

  RedisEntryRepo(const Ports& ports, Duration ttl) : ports_(ports), ttl_(ttl) {}

  std::vector<Result<redirect::EntryPtr>> find(std::span<const link::LinkKey> keys) override;

 private:
  struct Lookup;
  using Places = std::vector<std::size_t>;  // Of keys in a Lookup.

  // Answers what it can, and returns the keys that others hold a lease on.
  Places claim(Lookup& lookup, const Places& wanted);
  void fill(Lookup& lookup, const Places& leased);

  [[nodiscard]] Duration lifetime_of(const redirect::EntryPtr& entry) const;

  Ports ports_;
  Duration ttl_;
};

}  // namespace tinyhop::redis
