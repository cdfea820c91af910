#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "domain/account/account.hpp"
#include "domain/account/audit.hpp"
#include "domain/link/destinations.hpp"
#include "domain/link/link.hpp"

namespace tinyhop::abuse {

// The numbers are stored.
enum class ReportState { open = 0, resolved = 1, dismissed = 2 };

// A visitor's complaint. Erasing its link leaves only what says whose link it was.
struct Report {
  std::int64_t id;
  ReportState state;
  std::string reason;
  Instant created_at;
  LinkId link;
  link::LinkKey key;
  std::string owner;                          // Empty for nobody.
  std::vector<link::Destination> reported{};  // When it was filed. Empty if that is not known.
  std::optional<link::Link> current{};        // Nothing once the link is erased.
};

struct ReportQuery {
  ReportState state = ReportState::open;
  std::int64_t before = std::numeric_limits<std::int64_t>::max();  // An id.
  std::int64_t size = account::default_page_size;
};

// Calls may block, and are safe from any thread.
class ReportRepo {
 public:
  static constexpr int max_open_per_link = 10;

  virtual ~ReportRepo() = default;

  // Does nothing if the link has a report with that `form_digest`. Fails with `conflict` if it has
  // all the open reports it may, and with `gone` if it has been erased.
  virtual Result<void> insert(LinkId link, std::string_view reason, Instant at,
                              std::optional<std::int64_t> form_digest) = 0;

  // Fails with `not_found`.
  virtual Result<Report> find(std::int64_t id) = 0;

  // Newest first.
  virtual Result<account::Page<Report>> list(const ReportQuery& query) = 0;

  // Fails with `conflict` unless the report is open.
  virtual Result<void> close(std::int64_t id, ReportState verdict,
                             const account::AuditEntry& audit) = 0;
};

}  // namespace tinyhop::abuse
