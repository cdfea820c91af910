#pragma once

#include "infra/db/sqlite/handle.hpp"
#include "infra/db/sqlite/sqlite_file.hpp"

namespace tinyhop::db::sqlite {

// Turns what has gone wrong with one connection or its files into a Failure, and tells the others.
class Health {
 public:
  Health(const Handle& handle, SqliteFile& file) : handle_(handle), file_(file) {}

  // For a connection that will read from the shared mapping.
  void depend_on_mapping() { uses_mapping_ = true; }

  // Whether what the connection has read until now can be believed.
  [[nodiscard]] bool can_read() const {
    return !handle_.has_lost_its_index() && !file_.is_replaced &&
           !(uses_mapping_ && file_.mapping.is_broken());
  }

  [[nodiscard]] bool can_write() const {
    return can_read() && !file_.is_damaged && !file_.mapping.is_broken();
  }

  void check_reading() const {
    if (!can_read()) throw_unsound();
  }

  void check_writing() const {
    if (!can_write()) throw_unsound();
  }

  // Finds out whether the file was emptied or overwritten, which costs a system call.
  void check_header() const;

  // After a call that failed.
  [[noreturn]] void throw_failure() const;

 private:
  [[noreturn]] void throw_unsound() const;
  [[noreturn]] void throw_damage() const;

  const Handle& handle_;
  SqliteFile& file_;
  bool uses_mapping_ = false;
};

}  // namespace tinyhop::db::sqlite
