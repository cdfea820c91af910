#pragma once

#include <functional>
#include <iosfwd>

#include "domain/abuse/ban_repo.hpp"
#include "domain/abuse/blocklist.hpp"

namespace tinyhop::abuse {

struct LoadTally {
  std::int64_t lines = 0;
  std::int64_t added = 0;
  std::int64_t known = 0;    // Hosts that were banned already.
  std::int64_t refused = 0;  // Lines.
};

struct LoadWatcher {
  std::function<void(std::int64_t line, const std::string& why)> on_refusal;
  std::function<void(const LoadTally&)> on_progress = [](const LoadTally& /*tally*/) {};
};

// The banned hosts, for admins. Safe from any thread.
class Bans {
 public:
  static constexpr std::size_t hosts_per_commit = 5000;

  Bans(BanRepo& repo, const url::TargetParser& targets, const Clock& clock)
      : repo_(repo), targets_(targets), clock_(clock) {}

  Result<Ban> add(const account::Actor& actor, std::string_view host, std::string_view reason);
  Result<void> remove(const account::Actor& actor, std::string_view host);
  Result<account::Page<Ban>> list(const account::Actor& actor, BanQuery query);

  // Bans the hosts of every good line, in short commits between which others can write. They take
  // effect together at the end, also if that is a failure. Loading a list again changes nothing.
  Result<LoadTally> load(const account::Actor& actor, std::istream& text, std::string_view reason,
                         const LoadWatcher& watcher);

 private:
  Result<LoadTally> store(const account::Actor& actor, Blocklist list, const std::string& reason,
                          const LoadWatcher& watcher);

  BanRepo& repo_;
  const url::TargetParser& targets_;
  const Clock& clock_;
};

}  // namespace tinyhop::abuse
