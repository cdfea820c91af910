#include "infra/db/copy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "infra/db/schema/migrator.hpp"
#include "infra/db/text_index.hpp"

namespace tinyhop::db {
namespace {

constexpr std::size_t bytes_per_round_trip = 1 << 18;
constexpr std::int64_t rows_per_fetch = 1000;

// Each engine builds its own index of text, from a backlog of all the links.
bool is_text_index(std::string_view table) {
  return table.starts_with("link_search");
}

bool is_filled_by_migrations(std::string_view table) {
  return table == "tinyhop_migrations" || table == "visit_fold";
}

// A table as PostgreSQL declares it, less the columns that it computes.
class CopiedTable {
 public:
  struct Column {
    enum class Type { integer, text, bytes };

    std::string name;
    Type type;
    bool is_identity;
  };

  CopiedTable(Connection& sql, std::string table_name) : name(std::move(table_name)) {
    columns = sql.all(
        R"(SELECT attname, CASE format_type(atttypid, NULL) WHEN 'bigint' THEN 0
                                                            WHEN 'bytea' THEN 2 ELSE 1 END,
                  attidentity <> ''
           FROM pg_attribute
           WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped
             AND attgenerated = ''
           ORDER BY attname)",
        {name}, [](const Row& row) {
          return Column{row.get<std::string>(0), row.get<Column::Type>(1), row.get<bool>(2)};
        });
  }

  [[nodiscard]] std::vector<std::string> column_names() const {
    std::vector<std::string> names;
    names.reserve(columns.size());
    for (const Column& column : columns) names.push_back(column.name);
    return names;
  }

  [[nodiscard]] std::string select() const {
    return fmt::format(R"(SELECT "{}" FROM {})", fmt::join(column_names(), R"(", ")"), name);
  }

  [[nodiscard]] std::string insert() const {
    std::vector<std::size_t> numbers;
    while (numbers.size() < columns.size()) numbers.push_back(numbers.size() + 1);
    return fmt::format(R"(INSERT INTO {} ("{}") VALUES (${}))", name,
                       fmt::join(column_names(), R"(", ")"), fmt::join(numbers, ", $"));
  }

  // They borrow from what is added to `texts`.
  [[nodiscard]] Params values_in(const Row& row, std::deque<std::string>& texts) const {
    Params values;
    for (int index = 0; const Column& column : columns) {
      if (row.is_null(index)) {
        values.emplace_back(std::nullopt);
      } else if (column.type == Column::Type::integer) {
        values.emplace_back(row.integer(index));
      } else if (column.type == Column::Type::text) {
        values.emplace_back(texts.emplace_back(row.text(index)));
      } else {
        values.emplace_back(Blob{texts.emplace_back(row.blob(index))});
      }
      ++index;
    }
    return values;
  }

  std::string name;
  std::vector<Column> columns;
};

// Equal for the same rows in any order.
struct TableChecksum {
  // Returns about how many bytes they take.
  std::size_t add(const Params& values) {
    std::string bytes;
    for (const Value& value : values) {
      std::visit([&](const auto& content) { bytes += spelled(content); }, value.content);
    }
    sum += std::hash<std::string>()(bytes);
    ++rows;
    return bytes.size();
  }

  bool operator==(const TableChecksum&) const = default;

  static std::string spelled(std::monostate /*null*/) { return ";"; }
  static std::string spelled(std::int64_t number) { return std::to_string(number) + ';'; }
  static std::string spelled(Blob blob) { return spelled(blob.bytes); }
  static std::string spelled(std::string_view text) {
    return (std::to_string(text.size()) + ':').append(text);
  }

  std::int64_t rows = 0;
  std::size_t sum = 0;
};

class DatabaseCopy {
 public:
  DatabaseCopy(Driver& from, Driver& to, std::function<void(const CopyProgress&)> on_progress)
      : source_(from.connect(Driver::Use::reading)),
        target_(to.connect(Driver::Use::maintenance)),
        on_progress_(std::move(on_progress)) {}

  Result<std::int64_t> run() {
    const std::int64_t version = source_number("PRAGMA data_version");
    source_->run("BEGIN");
    target_->run("BEGIN");
    std::int64_t rows = 0;
    for (const CopiedTable& table : TRY(claim_tables())) {
      try {
        rows += TRY(copy(table));
      } catch (const Failure& failure) {
        return Error{Fault::unavailable, "in the table " + table.name + ": " + failure.what()};
      }
    }
    TextIndex::admit_all(*target_);
    source_->run("COMMIT");
    if (source_number("PRAGMA data_version") != version) {
      return Error{Fault::conflict, "the SQLite database changed meanwhile; stop the server first"};
    }
    target_->run("COMMIT");
    return rows;
  }

 private:
  // Locks them in the target, so that they stay as empty as they were found.
  Result<std::vector<CopiedTable>> claim_tables() {
    std::vector<CopiedTable> tables;
    for (const std::string& name : table_names(*source_)) {
      if (name.starts_with("sqlite_") || is_text_index(name)) continue;
      const CopiedTable& table = tables.emplace_back(*target_, name);
      const auto columns = source_->all("SELECT name FROM pragma_table_info($1) ORDER BY name",
                                        {name}, first_column<std::string>);
      if (columns != table.column_names()) {
        return Error{Fault::conflict, "the table " + name + " is not the same in both databases"};
      }
      target_->run("LOCK TABLE " + name + " IN EXCLUSIVE MODE");
      if (is_filled_by_migrations(name)) {
        target_->run("DELETE FROM " + name);
      } else if (target_->one("SELECT 1 FROM " + name + " LIMIT 1", {}, first_column<bool>)) {
        return Error{Fault::conflict, "the PostgreSQL database is in use, as its table " + name +
                                          " has rows; give the copy a new one"};
      }
    }
    return tables;
  }

  Result<std::int64_t> copy(const CopiedTable& table) {
    const std::int64_t total = source_number("SELECT count(*) FROM " + table.name);
    const std::string insert = table.insert();
    TableChecksum written;
    std::vector<Params> rows;
    std::deque<std::string> texts;
    std::size_t bytes = 0;
    const auto send = [&] {
      target_->queue_inserts(insert, std::exchange(rows, {}));
      target_->run("SELECT 1");  // Waits for them.
      texts.clear();
      bytes = 0;
      on_progress_({table.name, written.rows, total, false});
    };
    source_->run(table.select(), {}, [&](const Row& row) {
      bytes += written.add(rows.emplace_back(table.values_in(row, texts)));
      if (bytes >= bytes_per_round_trip) send();
    });
    if (!rows.empty()) send();
    if (read_back(table) != written) {
      return Error{Fault::internal, "the table " + table.name + " did not read back as written"};
    }
    for (const CopiedTable::Column& column : table.columns) {
      if (column.is_identity) continue_numbering(table.name, column.name);
    }
    on_progress_({table.name, written.rows, total, true});
    return written.rows;
  }

  TableChecksum read_back(const CopiedTable& table) {
    const std::string cursor = "copy_of_" + table.name;
    target_->run("DECLARE " + cursor + " NO SCROLL CURSOR FOR " + table.select());
    TableChecksum found;
    for (std::int64_t before = -1; std::exchange(before, found.rows) != found.rows;) {
      std::deque<std::string> texts;
      target_->run(fmt::format("FETCH {} FROM {}", rows_per_fetch, cursor), {},
                   [&](const Row& row) { found.add(table.values_in(row, texts)); });
    }
    target_->run("CLOSE " + cursor);
    return found;
  }

  // Past the ids of deleted rows too: a new account must not inherit an old one's tokens.
  void continue_numbering(const std::string& table, const std::string& column) {
    const std::int64_t last =
        std::max(source_number("SELECT max(" + column + ") FROM " + table),
                 source_number("SELECT seq FROM sqlite_sequence WHERE name = $1", {table}));
    target_->run("SELECT setval(pg_get_serial_sequence($1, $2), $3, false)",
                 {table, column, last + 1});
  }

  std::int64_t source_number(std::string_view query, const Params& params = {}) {
    return source_->one(query, params, first_column<std::int64_t>).value_or(0);
  }

  std::unique_ptr<Connection> source_;
  std::unique_ptr<Connection> target_;
  std::function<void(const CopyProgress&)> on_progress_;
};

}  // namespace

Result<std::int64_t> copy_database(Driver& from, Driver& to,
                                   const std::function<void(const CopyProgress&)>& on_progress) {
  try {
    Result<std::int64_t> rows = DatabaseCopy(from, to, on_progress).run();
    if (rows) return rows;
    return Error{rows.error().fault, "nothing was copied: " + rows.error().detail};
  } catch (const Failure& failure) {
    return Error{Fault::unavailable, std::string("the copy failed: ") + failure.what()};
  }
}

}  // namespace tinyhop::db
