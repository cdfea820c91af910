#include "domain/backup/backup_maker.hpp"

#include <algorithm>
#include <ranges>

namespace tinyhop::backup {

auto BackupMaker::make(const std::stop_token& stop) -> Result<Made> {
  std::vector<Backup> older = TRY(backups_in(store_, stop));
  std::erase_if(older,
                [&](const Backup& one) { return one.database_mark != policy_.database_mark; });

  // It must sort as the newest, even if the clock was once ahead.
  Instant time = clock_.now();
  if (!older.empty()) time = std::max(time, older.front().made_at + Duration(1));
  Made made{{time, policy_.database_mark, archiver_.encrypts()}};

  const ByteSource database = TRY(archiver_.snapshot(stop));
  TRY(store_and_verify(made.backup, database, stop));

  for (const Backup& surplus : older | std::views::drop(policy_.keep - 1) | std::views::reverse) {
    Result<void> removal = store_.remove(surplus.file().name, stop);
    if (!removal) {
      made.removal_failure = std::move(removal).error();
      break;
    }
    ++made.removed;
  }
  return made;
}

Result<void> BackupMaker::store_and_verify(Backup& backup, const ByteSource& database,
                                           const std::stop_token& stop) {
  const Digest expected = TRY(archiver_.digest_of(database));
  const ByteSource counted = [&](const ByteSink& sink) {
    return archiver_.packed(database)([&](std::string_view piece) {
      backup.size += std::ssize(piece);
      return sink(piece);
    });
  };
  TRY(store_.put(backup.file().name, counted, stop));

  const Result<Digest> found = archiver_.digest_of(archiver_.unpacked(
      [&](const ByteSink& sink) { return store_.get(backup.file(), sink, stop); }));
  if (found && *found == expected) return {};
  // A restore would take it for the newest.
  static_cast<void>(store_.remove(backup.file().name, stop));
  return Error{Fault::unavailable, "the backup did not read back as it was written" +
                                       (found ? "" : ": " + found.error().message())};
}

}  // namespace tinyhop::backup
