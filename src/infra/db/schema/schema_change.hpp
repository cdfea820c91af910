#pragma once

#include <memory>
#include <string_view>

#include "infra/db/driver.hpp"

namespace tinyhop::db {

// The transaction in which a schema changes. Such transactions take turns, have no time limit, and
// are rolled back unless committed. Every call may throw a Failure.
class SchemaChange {
 public:
  // Whom the change would harm by going on beside them.
  enum class Excludes {
    nobody,
    writes,   // Those under way end first, and later ones see the new schema.
    servers,  // None may be running at all.
  };

  SchemaChange(Driver& driver, Excludes excludes);

  // False if it `excludes` servers and another process has the SQLite file open, even a paused one.
  // This process must have no other connection to the file either.
  [[nodiscard]] bool begin();

  // Call it once the schema is known to have its tables. False if it `excludes` servers and one is
  // in touch with PostgreSQL.
  [[nodiscard]] bool exclude();

  // Any number of statements.
  void run(std::string_view script);

  // On PostgreSQL, gives new tables their place on Citus and the three roles their privileges, in a
  // database that uses those.
  void set_up_tables();

  void commit() { sql_->run("COMMIT"); }

  [[nodiscard]] Connection& sql() const { return *sql_; }

 private:
  bool finds_no_server();

  std::unique_ptr<Connection> sql_;
  Excludes excludes_;
};

}  // namespace tinyhop::db
