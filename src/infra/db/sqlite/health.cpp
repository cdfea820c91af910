#include "infra/db/sqlite/health.hpp"

namespace tinyhop::db::sqlite {

void Health::check_header() const {
  const bool had_log = file_.has_log;  // First, as another thread may give it one meanwhile.
  if (handle_.header_expects_log()) {
    file_.has_log = true;
  } else if (had_log) {
    file_.is_replaced = true;
  }
  check_reading();
}

void Health::throw_failure() const {
  check_reading();
  const int code = sqlite3_errcode(handle_.get());
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) throw_damage();
  if (code == SQLITE_FULL || code == SQLITE_IOERR) {
    file_.needs_room = true;
    throw Failure(Failure::Kind::unavailable,
                  code == SQLITE_FULL ? "its disk is full" : "its disk is full or failing");
  }
  if (code == SQLITE_BUSY) {
    throw Failure(Failure::Kind::unavailable, "another process has kept it locked for too long");
  }
  const bool refused = code == SQLITE_ERROR || code == SQLITE_CONSTRAINT || code == SQLITE_RANGE ||
                       code == SQLITE_MISMATCH || code == SQLITE_TOOBIG || code == SQLITE_MISUSE;
  // An emptied file has none of the tables that a statement names.
  if (code == SQLITE_ERROR) check_header();
  throw Failure(refused ? Failure::Kind::refused : Failure::Kind::unavailable,
                sqlite3_errmsg(handle_.get()));
}

void Health::throw_unsound() const {
  if (!handle_.has_lost_its_index()) throw_damage();
  throw Failure(Failure::Kind::unavailable,
                "its -shm file could not be read, and is being rebuilt");
}

void Health::throw_damage() const {
  file_.is_damaged = true;
  throw Failure(Failure::Kind::unavailable, "its file is damaged; restore a backup");
}

}  // namespace tinyhop::db::sqlite
