#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/backup/schedule.hpp"
#include "domain/certificate/source.hpp"

// What an admin is told of the service's health, and when that calls for attention.
namespace tinyhop::status {

enum class Level { ok, warning, failing };

struct Check {
  std::string_view name;  // A literal.
  Level level;
  std::string summary;
  std::vector<std::string> details{};  // Causes, and what to do.
};

struct DomainCertificate {
  std::string domain;
  certificate::State state;
};

// Nothing stands for a server that leaves TLS to a proxy.
Check check_certificates(const std::optional<std::vector<DomainCertificate>>& certificates,
                         Instant now);

// For a command that lacks the settings with which a server has ordered certificates.
Check unchecked_certificates();

struct Storage {
  bool is_postgres = false;
  std::int64_t database_size = 0;
  std::int64_t disk_size = 0;  // 0 if it is not known.
  std::int64_t disk_free = 0;
};

// Nothing stands for a server that makes no backups.
Check check_backup(const std::optional<backup::Schedule::State>& state, const Storage& storage,
                   Instant now);

Check check_disk(const Storage& storage);

// What has gone wrong in the last hour, or is going wrong now.
struct Queues {
  std::vector<std::string> refusing{};
  bool has_dropped_clicks = false;
  std::int64_t stuck_clicks = 0;
  std::int64_t failing_webhooks = 0;
  std::int64_t waiting_events = 0;
};

Check check_queues(const Queues& queues);

// `untrusted` is the address of a proxy that has lately forwarded a request.
Check check_proxy(const std::optional<std::string>& untrusted);

}  // namespace tinyhop::status
