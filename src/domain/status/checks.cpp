#include "domain/status/checks.hpp"

#include <algorithm>
#include <array>

#include "domain/base/ascii.hpp"

namespace tinyhop::status {
namespace {

std::string counted(std::int64_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

std::string spell_duration(Duration time) {
  using namespace std::chrono;
  if (time >= days(2)) return counted(floor<days>(time).count(), "day");
  if (time >= hours(2)) return counted(floor<hours>(time).count(), "hour");
  if (time >= minutes(1)) return counted(floor<minutes>(time).count(), "minute");
  return "less than a minute";
}

std::string spell_size(std::int64_t bytes) {
  constexpr std::array units{" KB", " MB", " GB", " TB"};
  std::int64_t amount = (bytes + 1023) / 1024;
  std::size_t unit = 0;
  for (; amount >= 10'000 && unit + 1 < units.size(); ++unit) amount /= 1024;
  return std::to_string(amount) + units[unit];
}

struct Trouble {
  Level level;
  std::string text;
};

Trouble trouble_with(const certificate::State& state, Instant now) {
  using enum certificate::State::Status;
  const std::string cause = state.error.empty() ? "." : ": " + state.error;
  switch (state.status) {
    case none: return {Level::ok, ""};
    case pending: return {Level::warning, "is waiting for its certificate."};
    case failed: return {Level::failing, "has no certificate" + cause};
    case expired: return {Level::failing, "has a certificate that has expired" + cause};
    case valid: break;
  }
  const Level level = state.validity->is_ending(now) ? Level::failing
                      : state.error.empty()          ? Level::ok
                                                     : Level::warning;
  return {level, "has " + spell_duration(state.validity->until - now) +
                     " left, and its certificate has not been renewed" + cause};
}

}  // namespace

Check check_certificates(const std::optional<std::vector<DomainCertificate>>& certificates,
                         Instant now) {
  constexpr std::int64_t most_named = 10;
  Check check{"certificates", Level::ok, "This server leaves TLS to a proxy."};
  if (!certificates) return check;

  std::int64_t troubled = 0;
  std::int64_t good = 0;
  Instant first_end = Instant::max();
  for (const auto& [domain, state] : *certificates) {
    const Trouble trouble = trouble_with(state, now);
    check.level = std::max(check.level, trouble.level);
    if (trouble.level != Level::ok) {
      if (++troubled <= most_named) check.details.push_back(domain + ' ' + trouble.text);
    } else if (state.validity) {
      ++good;
      first_end = std::min(first_end, state.validity->until);
    }
  }
  if (troubled > 0) {
    check.summary =
        counted(troubled, "domain") + (troubled == 1 ? " needs" : " need") + " attention.";
  } else if (good == 1) {
    check.summary = "The certificate is valid for " + spell_duration(first_end - now) + '.';
  } else {
    check.summary = "Each of " + counted(good, "certificate") + " is valid for at least " +
                    spell_duration(first_end - now) + '.';
  }
  return check;
}

Check unchecked_certificates() {
  return {"certificates",
          Level::warning,
          "A server has ordered certificates, which are not checked.",
          {"If it still serves HTTPS, repeat this with --set server.https=NAME."}};
}

Check check_backup(const std::optional<backup::Schedule::State>& state, const Storage& storage,
                   Instant now) {
  if (storage.is_postgres) {
    return {"backup", Level::ok,
            "PostgreSQL's own tools make its backups, and tinyhop makes none."};
  }
  if (!state) {
    return {"backup",
            Level::warning,
            "No backups are scheduled.",
            {"Set backup.url to a folder on another disk, or to a bucket."}};
  }
  Check check{"backup", Level::warning, "No backup has been made yet."};
  if (state->last) {
    check.level = Level::ok;
    check.summary = "The last backup was made " + spell_duration(now - state->last->made_at) +
                    " ago, and takes " + spell_size(state->last->file.size) + '.';
  }
  if (!state->error.empty()) {
    check.level = state->last ? Level::warning : Level::failing;
    check.details.push_back("The last attempt went wrong: " + state->error);
  }
  if (state->is_overdue) {
    check.level = Level::failing;
    check.details.emplace_back("Two or more have been missed.");
  }
  if (state->is_running) check.details.emplace_back("One is being made now.");
  return check;
}

Check check_disk(const Storage& storage) {
  constexpr std::int64_t megabyte = 1 << 20;
  if (storage.is_postgres)
    return {"disk", Level::ok, "PostgreSQL's disk cannot be seen from here."};
  Check check{"disk", Level::ok, "The database takes " + spell_size(storage.database_size)};
  if (storage.disk_size == 0) {
    check.summary += ", on a disk that does not tell its size.";
    return check;
  }
  check.summary += ", and " + spell_size(storage.disk_free) + " of its disk's " +
                   spell_size(storage.disk_size) + " are free.";
  if (storage.disk_free < std::min(256 * megabyte, storage.disk_size / 10)) {
    check.level = Level::failing;
    check.details.emplace_back("Free some room. On a full disk, no link or click can be stored.");
  } else if (storage.disk_free < 2 * storage.database_size) {
    check.level = Level::warning;
    check.details.emplace_back("A backup needs room for a copy of the database.");
  } else if (storage.disk_free < std::min(10'240 * megabyte, storage.disk_size / 10)) {
    check.level = Level::warning;
    check.details.emplace_back("Less than a tenth of the disk is free.");
  }
  return check;
}

Check check_queues(const Queues& queues) {
  Check check{"queues", Level::ok, "Requests, clicks and webhooks' events are all being handled."};
  const auto report = [&](Level level, std::string detail) {
    check.level = std::max(check.level, level);
    check.summary = "Some work is waiting, or has been given up.";
    check.details.push_back(std::move(detail));
  };
  if (queues.has_dropped_clicks) {
    report(Level::failing,
           "Clicks were lost in the last hour, as too many waited for the database.");
  }
  if (queues.stuck_clicks > 0) {
    report(Level::failing, "The database is not taking clicks, and a restart would lose the " +
                               std::to_string(queues.stuck_clicks) + " in memory.");
  }
  if (!queues.refusing.empty()) {
    report(Level::warning, "Requests were refused in the last hour, as these queues were full: " +
                               ascii::join(queues.refusing, ", ") + '.');
  }
  if (queues.failing_webhooks > 0) {
    report(Level::warning, "Deliveries to " + counted(queues.failing_webhooks, "webhook") +
                               " are failing, with " + counted(queues.waiting_events, "event") +
                               " waiting.");
  }
  return check;
}

Check check_proxy(const std::optional<std::string>& untrusted) {
  if (!untrusted)
    return {"proxy", Level::ok, "No request has come by a proxy that is not trusted."};
  return {"proxy",
          Level::warning,
          "Requests are forwarded by " + *untrusted + ", which is not trusted.",
          {"All its visitors share one rate limit and one country. If that proxy is yours, add "
           "its address to server.trusted_proxies."}};
}

}  // namespace tinyhop::status
