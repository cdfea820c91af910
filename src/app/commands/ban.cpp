#include <boost/json/serialize.hpp>
#include <fmt/core.h>

#include <fstream>
#include <system_error>

#include "app/commands/command.hpp"
#include "app/wiring/core.hpp"
#include "infra/db/repos/abuse/db_ban_repo.hpp"
#include "infra/json/bans.hpp"

namespace tinyhop::app {
namespace {

const Parameter banned_host{"HOST", "A domain or an IP address"};
const Parameter ban_reason{"--reason", "A note for other admins", "TEXT"};

// Wired without the filter, which these commands would load for nothing.
auto with_bans(Result<void> (*work)(abuse::Bans&, const Invocation&)) {
  return [work](const Invocation& call) -> Result<void> {
    const auto core = TRY(Core::open(call.settings, call.log));
    db::DbBanRepo repo(core->database);
    abuse::Bans bans(repo, core->targets, core->clock);
    return work(bans, call);
  };
}

Result<void> add_ban(abuse::Bans& bans, const Invocation& call) {
  const abuse::Ban ban = TRY(bans.add(account::Actor::command_line(), call.text(banned_host.name),
                                      call.text(ban_reason.name)));
  fmt::print("{}\n", ban.host);
  return {};
}

Result<void> remove_ban(abuse::Bans& bans, const Invocation& call) {
  const account::Actor actor = account::Actor::command_line();
  const std::string host = call.text(banned_host.name);
  TRY(bans.remove(actor, host));
  const auto remaining = TRY(bans.list(actor, {.covering = host}));
  for (const abuse::Ban& ban : remaining.items) {
    fmt::print(stderr, "{} is still covered by the ban on {}\n", host, ban.host);
  }
  return {};
}

// The plain form is itself a blocklist.
Result<void> list_bans(abuse::Bans& bans, const Invocation& call) {
  abuse::BanQuery query{.containing = call.text("--search"), .size = account::max_page_size};
  while (true) {
    const auto page = TRY(bans.list(account::Actor::command_line(), query));
    for (const abuse::Ban& ban : page.items) {
      if (call.has(json_flag.name)) {
        fmt::print("{}\n", boost::json::serialize(json::of_ban(ban)));
      } else {
        fmt::print("{}{}{}\n", ban.host, ban.reason.empty() ? "" : "  # ", ban.reason);
      }
    }
    if (!page.has_more) return {};
    query.after = page.items.back().host;
  }
}

abuse::LoadWatcher printing_watcher() {
  constexpr std::int64_t lines_per_report = 100'000;
  return {
      .on_refusal = [](std::int64_t line,
                       const std::string& why) { fmt::print(stderr, "line {}: {}\n", line, why); },
      .on_progress =
          [reported = std::int64_t{0}](const abuse::LoadTally& tally) mutable {
            if (tally.lines - reported < lines_per_report) return;
            reported = tally.lines;
            fmt::print(stderr, "{} lines read, {} hosts added\n", tally.lines, tally.added);
          },
  };
}

Result<void> load_bans(abuse::Bans& bans, const Invocation& call) {
  const std::string path = call.text("FILE");
  std::ifstream file(path == "-" ? "/dev/stdin" : path, std::ios::binary);
  if (!file) return Error{Fault::unreadable, std::generic_category().message(errno), path};

  const abuse::LoadTally tally = TRY(bans.load(account::Actor::command_line(), file,
                                               call.text(ban_reason.name), printing_watcher()));
  if (call.has(json_flag.name)) {
    fmt::print("{}\n", boost::json::serialize(json::of_tally(tally)));
  } else {
    fmt::print("{} added, {} already banned, {} refused\n", tally.added, tally.known,
               tally.refused);
  }
  if (tally.refused > 0)
    return Error{Fault::invalid, "some lines were refused; the rest are loaded"};
  return {};
}

}  // namespace

Commands ban_commands() {
  return {
      {"ban", "Manage the hosts that links may not lead to", {}, {}},
      {"ban add",
       "Ban a host and its subdomains; existing links stop too",
       {banned_host, ban_reason},
       with_bans(add_ban)},
      {"ban remove", "Lift a ban", {banned_host}, with_bans(remove_ban)},
      {"ban list",
       "List the banned hosts, one a line",
       {{"--search", "Only hosts that contain this", "TEXT"}, json_flag},
       with_bans(list_bans)},
      {"ban load",
       "Ban every host of a blocklist; exits 1 if any line was refused",
       {{"FILE", "A list of domains or a hosts file; - for standard input"}, ban_reason, json_flag},
       with_bans(load_bans)},
  };
}

}  // namespace tinyhop::app
