#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "domain/base/clock.hpp"

// The thin layer that lets each query be written once for every engine. Parameters are `$1`, `$2`.
// A column holds a 64-bit integer, text or bytes: flags are 0 or 1, and times are Unix
// milliseconds.
namespace tinyhop::db {

enum class Engine { sqlite, postgres };

// Thrown by a connection, and turned into an Error by the Database that lent it.
class Failure : public std::runtime_error {
 public:
  enum class Kind {
    unavailable,  // Unreachable, locked for too long, out of space or damaged.
    contended,    // Lost to another transaction; running it again may work.
    refused,      // The statement itself: a constraint, a mistake.
    forbidden,    // The role lacks a privilege.
    malformed,    // Text that the engine cannot hold: not UTF-8, or with a NUL.
  };

  Failure(Kind kind, const std::string& what) : std::runtime_error(what), kind_(kind) {}

  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

struct Blob {
  std::string_view bytes;
};

template <class T>
concept StoredAsInteger = std::integral<T> || std::is_enum_v<T>;

// A parameter. It borrows text and bytes, which must outlive the statement.
struct Value {
  Value(std::nullopt_t) {}
  Value(StoredAsInteger auto number) : content(static_cast<std::int64_t>(number)) {}
  Value(Instant instant) : Value(instant.time_since_epoch().count()) {}
  Value(std::string_view text) : content(text) {}
  Value(const std::string& text) : content(std::string_view(text)) {}
  Value(const char* text) : content(std::string_view(text)) {}
  Value(Blob blob) : content(blob) {}
  template <class T>
  Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value(std::nullopt)) {}

  std::variant<std::monostate, std::int64_t, std::string_view, Blob> content;
};

using Params = std::vector<Value>;

// The current row of a result. Views into it last until its handler returns.
class Row {
 public:
  virtual ~Row() = default;

  [[nodiscard]] virtual bool is_null(int column) const = 0;
  [[nodiscard]] virtual std::int64_t integer(int column) const = 0;   // 0 for NULL.
  [[nodiscard]] virtual std::string_view text(int column) const = 0;  // Empty for NULL.
  [[nodiscard]] virtual std::string_view blob(int column) const = 0;

  template <class T>
  [[nodiscard]] T get(int column) const {
    if constexpr (StoredAsInteger<T>) {
      return static_cast<T>(integer(column));
    } else if constexpr (std::same_as<T, Instant>) {
      return Instant(Duration(integer(column)));
    } else {
      return T(text(column));
    }
  }

  template <class T>
  [[nodiscard]] std::optional<T> maybe(int column) const {
    if (is_null(column)) return std::nullopt;
    return get<T>(column);
  }
};

// A row reader for queries of one column.
template <class T>
T first_column(const Row& row) {
  return row.get<T>(0);
}

// An integer column that tells rows apart. Of rows that share a value, only the number that were
// inserted is known, not which.
struct RowLabel {
  std::string_view column;
  std::size_t parameter;  // Counted from 0.
};

// Used by one thread at a time. Statements are prepared once and kept, so `sql` must come from a
// small set of texts, never from a user's. A row handler must not use the connection.
class Connection {
 public:
  using RowHandler = std::function<void(const Row&)>;
  using IndexedRowHandler = std::function<void(std::size_t, const Row&)>;

  virtual ~Connection() = default;

  [[nodiscard]] virtual Engine engine() const = 0;

  // For an idle connection: false if it is known to be dead.
  [[nodiscard]] virtual bool is_usable() const { return true; }

  // Starts a transaction that will write.
  virtual void begin_write() { queue("BEGIN"); }

  // Returns the number of rows that the statement inserted, updated or deleted.
  virtual std::int64_t run(std::string_view sql, const Params& params = {},
                           const RowHandler& on_row = {}) = 0;

  // Like `run` for each set of parameters in order, but in one round trip.
  virtual std::vector<std::int64_t> run_each(std::string_view sql, std::span<const Params> sets,
                                             const IndexedRowHandler& on_row = {}) = 0;

  // For statements in a transaction whose results do not matter. They may travel with the next
  // `run`, which then throws their failure. The parameters need not outlive this call.
  virtual void queue_each(std::string_view sql, std::span<const Params> sets) {
    run_each(sql, sets);
  }

  void queue(std::string_view sql, const Params& params = {}) { queue_each(sql, {&params, 1}); }

  // Like `queue_each`, for an insert whose `VALUES ($1, $2, …)` holds all its parameters and
  // nothing else. The rows may go as one statement.
  virtual void queue_inserts(std::string_view insert, std::span<const Params> rows) {
    queue_each(insert, rows);
  }

  // Like `run_each`, for such an insert that ends in ON CONFLICT DO NOTHING.
  virtual std::vector<std::int64_t> try_inserts(std::string_view insert,
                                                std::span<const Params> rows, RowLabel /*label*/) {
    return run_each(insert, rows);
  }

  // Any number of statements, without parameters.
  virtual void run_script(std::string_view sql) = 0;

  auto all(std::string_view sql, const Params& params, auto read_row) {
    std::vector<decltype(read_row(std::declval<const Row&>()))> rows;
    run(sql, params, [&](const Row& row) { rows.push_back(read_row(row)); });
    return rows;
  }

  // For a query of at most one row.
  auto one(std::string_view sql, const Params& params, auto read_row) {
    std::optional<decltype(read_row(std::declval<const Row&>()))> found;
    run(sql, params, [&](const Row& row) { found.emplace(read_row(row)); });
    return found;
  }
};

}  // namespace tinyhop::db
