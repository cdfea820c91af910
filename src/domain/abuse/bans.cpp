#include "domain/abuse/bans.hpp"

#include <algorithm>

#include "domain/abuse/reason.hpp"

namespace tinyhop::abuse {
namespace {

// The hosts for one commit; none at the end of the list.
Result<std::vector<std::string>> read_step(Blocklist& list, LoadTally& tally,
                                           const LoadWatcher& watcher) {
  std::vector<std::string> hosts;
  while (hosts.size() < Bans::hosts_per_commit) {
    auto line = TRY(list.next().in("the blocklist"));
    if (!line) break;
    tally.lines = line->number;
    if (line->hosts) {
      std::ranges::move(*line->hosts, std::back_inserter(hosts));
    } else {
      ++tally.refused;
      watcher.on_refusal(line->number, line->hosts.error().detail);
    }
  }
  // Two loads that lock their rows in the same order cannot deadlock.
  std::ranges::sort(hosts);
  return hosts;
}

}  // namespace

Result<Ban> Bans::add(const account::Actor& actor, std::string_view host, std::string_view reason) {
  TRY(account::require_admin(actor));
  Ban ban{.created_at = clock_.now()};
  ban.host = TRY(targets_.parse_host(host).in("host"));
  ban.reason = TRY(parse_reason(reason));
  // It would match no ordinary host, and so seem to work while stopping nothing.
  if (ban.host.starts_with('.')) {
    return Error{Fault::invalid, "needs no leading dot; a ban covers subdomains", "host"};
  }
  TRY(repo_.insert(
      ban, account::AuditEntry::of(actor, ban.created_at, "ban.add", ban.host, ban.reason)));
  return ban;
}

Result<void> Bans::remove(const account::Actor& actor, std::string_view host) {
  TRY(account::require_admin(actor));
  const std::string name = TRY(targets_.parse_host(host).in("host"));
  return repo_.remove(name, account::AuditEntry::of(actor, clock_.now(), "ban.remove", name));
}

Result<account::Page<Ban>> Bans::list(const account::Actor& actor, BanQuery query) {
  TRY(account::require_admin(actor));
  query.containing = ascii::lower(ascii::trim(query.containing));
  if (!utf8::is_ascii(query.containing)) {
    query.containing = TRY(targets_.parse_host(query.containing).in("q"));
  }
  if (!query.covering.empty()) {
    query.covering = TRY(targets_.parse_host(query.covering).in("covering"));
  }
  return repo_.list(query);
}

Result<LoadTally> Bans::load(const account::Actor& actor, std::istream& text,
                             std::string_view reason, const LoadWatcher& watcher) {
  TRY(account::require_admin(actor));
  const std::string why = TRY(parse_reason(reason));
  auto tally = store(actor, Blocklist(text, targets_), why, watcher);
  // Even if nothing was new: it may have been stored by a load that was killed.
  TRY(repo_.announce_all());
  return tally;
}

Result<LoadTally> Bans::store(const account::Actor& actor, Blocklist list,
                              const std::string& reason, const LoadWatcher& watcher) {
  LoadTally tally;
  while (true) {
    const std::int64_t first_line = tally.lines + 1;
    const auto hosts = TRY(read_step(list, tally, watcher));
    if (hosts.empty()) return tally;
    const std::string lines =
        "lines " + std::to_string(first_line) + " to " + std::to_string(tally.lines);
    const auto audit = account::AuditEntry::of(actor, clock_.now(), "ban.load", lines, reason);
    const std::int64_t added = TRY(repo_.insert_quietly(hosts, reason, audit));
    tally.added += added;
    tally.known += std::ssize(hosts) - added;
    watcher.on_progress(tally);
  }
}

}  // namespace tinyhop::abuse
