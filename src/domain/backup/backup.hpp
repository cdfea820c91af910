#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/backup/store.hpp"
#include "domain/base/clock.hpp"

namespace tinyhop::backup {

// A file in a store, by what its name says: `tinyhop-20270106T031500.000Z-5f3a9c1e.db.zst.enc`.
struct Backup {
  static constexpr std::size_t mark_size = 8;

  // Nothing for a file that is no backup.
  static std::optional<Backup> of(const StoredFile& file);

  [[nodiscard]] StoredFile file() const;

  Instant made_at;
  std::string database_mark;  // Hex digits that tell one database's backups from another's.
  bool is_encrypted = false;
  std::int64_t size = 0;
};

// The newest first.
Result<std::vector<Backup>> backups_in(Store& store, const std::stop_token& stop);

// Of those, the newest that another database than the first's has made, or null.
const Backup* newest_of_another(std::span<const Backup> backups);

// Whether that other one went on making backups after the first's database had begun to.
bool have_two_live_databases(std::span<const Backup> backups);

}  // namespace tinyhop::backup
