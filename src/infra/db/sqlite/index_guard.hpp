#pragma once

#include <atomic>
#include <list>
#include <memory>

#include "infra/db/sqlite/file_decorator.hpp"
#include "infra/system/mapping_watch.hpp"

namespace tinyhop::db::sqlite {

// SQLite always maps the log's index, the -shm file. If that shrinks or cannot be read, this
// process sees zeros in its place. Its connections then get no lock, and neither commit nor finish
// a checkpoint, so the database and the log stay whole. Once all have closed, SQLite rebuilds the
// index.
class IndexGuard {
 public:
  // A process has one mapping of an index, so the connections to a file share this flag.
  using Loss = std::shared_ptr<std::atomic<bool>>;

  // The connection must have read nothing yet, and must close before this ends.
  IndexGuard(sqlite3* handle, Loss loss);

  [[nodiscard]] bool is_lost() const { return *loss_; }

 private:
  using File = FileDecorator<IndexGuard>;

  File database_;
  Loss loss_;
  std::list<system::MappingWatch> watches_;
};

}  // namespace tinyhop::db::sqlite
