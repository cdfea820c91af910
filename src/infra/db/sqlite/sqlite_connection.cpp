#include "infra/db/sqlite/sqlite_connection.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <sqlite3.h>

#include "domain/ascii.hpp"
#include "infra/db/sqlite/gathered_log.hpp"
#include "infra/db/statement_span.hpp"

namespace tinyhop::db {
namespace {

[[noreturn]] void throw_damage() {
  throw Failure(Failure::Kind::unavailable, "its file is damaged; restore a backup");
}

[[noreturn]] void throw_failure(sqlite3* handle, std::atomic<bool>& is_damaged) {
  const int code = sqlite3_errcode(handle);
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
    is_damaged = true;
    throw_damage();
  }
  if (code == SQLITE_FULL || code == SQLITE_IOERR) {
    throw Failure(Failure::Kind::unavailable,
                  code == SQLITE_FULL ? "its disk is full" : "its disk is full or failing");
  }
  const bool refused = code == SQLITE_ERROR || code == SQLITE_CONSTRAINT || code == SQLITE_RANGE ||
                       code == SQLITE_MISMATCH || code == SQLITE_TOOBIG || code == SQLITE_MISUSE;
  throw Failure(refused ? Failure::Kind::refused : Failure::Kind::unavailable,
                sqlite3_errmsg(handle));
}

class SqliteStatement final : public Row {
 public:
  SqliteStatement(sqlite3* handle, std::string_view sql, std::atomic<bool>& is_damaged)
      : sql_(sql), is_damaged_(is_damaged) {
    sqlite3_stmt* prepared = nullptr;
    if (sqlite3_prepare_v3(handle, sql.data(), static_cast<int>(sql.size()),
                           SQLITE_PREPARE_PERSISTENT, &prepared, nullptr) != SQLITE_OK) {
      throw_failure(handle, is_damaged_);
    }
    statement_.reset(prepared);
    // SQLite numbers `$2 ... $1` by first appearance, so each slot is mapped by its name.
    for (int slot = 1; slot <= sqlite3_bind_parameter_count(prepared); ++slot) {
      const char* name = sqlite3_bind_parameter_name(prepared, slot);
      param_of_slot_.push_back(ascii::to_integer<std::size_t>(name + 1).value() - 1);
    }
  }

  [[nodiscard]] std::string_view sql() const { return sql_; }

  std::int64_t run(const Params& params, const auto& on_row) {
    if (is_damaged_ && sqlite3_stmt_readonly(raw()) == 0) throw_damage();
    sqlite3* handle = sqlite3_db_handle(raw());
    const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> rewind(raw(), sqlite3_reset);
    for (int slot = 1; const std::size_t param : param_of_slot_) {
      const auto bind_to_slot = [&](auto value) { return bind(slot++, value); };
      if (std::visit(bind_to_slot, params.at(param).content) != SQLITE_OK)
        throw_failure(handle, is_damaged_);
    }
    int status = SQLITE_OK;
    while ((status = sqlite3_step(raw())) == SQLITE_ROW) on_row(*this);
    if (status != SQLITE_DONE) throw_failure(handle, is_damaged_);
    return sqlite3_stmt_readonly(raw()) != 0 ? 0 : sqlite3_changes64(handle);
  }

  [[nodiscard]] bool is_null(int column) const override {
    return sqlite3_column_type(raw(), column) == SQLITE_NULL;
  }

  [[nodiscard]] std::int64_t integer(int column) const override {
    return sqlite3_column_int64(raw(), column);
  }

  [[nodiscard]] std::string_view text(int column) const override { return blob(column); }

  [[nodiscard]] std::string_view blob(int column) const override {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(raw(), column));
    return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(raw(), column))};
  }

 private:
  // A null pointer would bind NULL rather than an empty value.
  static const char* data_of(std::string_view text) { return text.empty() ? "" : text.data(); }

  [[nodiscard]] sqlite3_stmt* raw() const { return statement_.get(); }

  int bind(int slot, std::monostate /*null*/) { return sqlite3_bind_null(raw(), slot); }
  int bind(int slot, std::int64_t number) { return sqlite3_bind_int64(raw(), slot, number); }

  int bind(int slot, std::string_view text) {
    return sqlite3_bind_text64(raw(), slot, data_of(text), text.size(), SQLITE_STATIC, SQLITE_UTF8);
  }

  int bind(int slot, Blob blob) {
    return sqlite3_bind_blob64(raw(), slot, data_of(blob.bytes), blob.bytes.size(), SQLITE_STATIC);
  }

  std::string sql_;
  std::atomic<bool>& is_damaged_;
  std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement_{nullptr, sqlite3_finalize};
  std::vector<std::size_t> param_of_slot_;
};

// SQLite's own back-off sleeps up to 100 ms at a time, and so starves behind a busy server that
// frees the lock for microseconds. Trying often finds those gaps.
int wait_for_lock(void* /*context*/, int tries) {
  constexpr int max_tries = 10'000;
  return tries < max_tries ? sqlite3_sleep(1) : 0;
}

// Any size above 0 has it ask MappedFile for its pages.
constexpr const char* reader_settings = "PRAGMA query_only = ON; PRAGMA mmap_size = 1048576";

// `FULL` syncs the log at every commit. A longer log lets one checkpoint write a page once for many
// commits. The query opens the log.
constexpr const char* writer_settings = R"(
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA wal_autocheckpoint = 16000;
    PRAGMA journal_size_limit = 134217728;
    PRAGMA cache_size = -16000;
    PRAGMA temp_store = MEMORY;
    PRAGMA secure_delete = FAST;
    SELECT 1 FROM sqlite_schema LIMIT 1;)";

class SqliteConnection final : public Connection {
 public:
  SqliteConnection(SqliteFile& file, Driver::Use use) : is_damaged_(file.is_damaged) {
    sqlite3* opened = nullptr;
    const int status = sqlite3_open_v2(file.path.c_str(), &opened,
                                       SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
    handle_.reset(opened);
    if (status != SQLITE_OK) throw_failure(opened, is_damaged_);
    sqlite3_busy_handler(opened, wait_for_lock, nullptr);
    if (use == Driver::Use::reading) {
      execute(reader_settings);
      mapped_file_.emplace(opened, file.mapping);
    } else {
      execute(writer_settings);
      // A file system may not allow a log, and then SQLite keeps to its rollback journal.
      if (one("PRAGMA journal_mode", {}, first_column<std::string>) == "wal") {
        gathered_log_.emplace(opened);
      }
    }
  }

  ~SqliteConnection() override {
    sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, is_damaged_ ? 1 : 0,
                      nullptr);
  }

  [[nodiscard]] Engine engine() const override { return Engine::sqlite; }

  std::int64_t run(std::string_view sql, const Params& params, const RowHandler& on_row) override {
    const StatementSpan span(engine(), sql);
    return prepared(sql).run(params, [&](const Row& row) {
      if (on_row) on_row(row);
    });
  }

  std::vector<std::int64_t> run_each(std::string_view sql, std::span<const Params> sets,
                                     const IndexedRowHandler& on_row) override {
    if (sets.empty()) return {};
    const StatementSpan span(engine(), sql);
    // One transaction takes the file locks once, instead of once per set.
    const bool wrap = sets.size() > 1 && sqlite3_get_autocommit(handle_.get()) != 0;
    if (wrap) run("BEGIN", {}, {});
    SqliteStatement& statement = prepared(sql);
    std::vector<std::int64_t> changed;
    changed.reserve(sets.size());
    for (const Params& params : sets) {
      changed.push_back(statement.run(params, [&](const Row& row) {
        if (on_row) on_row(changed.size(), row);
      }));
    }
    if (wrap) run("COMMIT", {}, {});
    return changed;
  }

  void run_script(std::string_view sql) override { execute(std::string(sql).c_str()); }

 private:
  void execute(const char* script) {
    if (sqlite3_exec(handle_.get(), script, nullptr, nullptr, nullptr) != SQLITE_OK) {
      throw_failure(handle_.get(), is_damaged_);
    }
  }

  SqliteStatement& prepared(std::string_view sql) {
    if (const auto found = statements_.find(sql); found != statements_.end()) return *found->second;
    auto statement = std::make_unique<SqliteStatement>(handle_.get(), sql, is_damaged_);
    const std::string_view key = statement->sql();
    return *statements_.emplace(key, std::move(statement)).first->second;
  }

  std::atomic<bool>& is_damaged_;
  std::optional<sqlite::MappedFile> mapped_file_;
  std::optional<sqlite::GatheredLog> gathered_log_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> handle_{nullptr, sqlite3_close};
  boost::unordered_flat_map<std::string_view, std::unique_ptr<SqliteStatement>,
                            std::hash<std::string_view>>
      statements_;
};

}  // namespace

std::unique_ptr<Connection> connect_sqlite(SqliteFile& file, Driver::Use use) {
  return std::make_unique<SqliteConnection>(file, use);
}

}  // namespace tinyhop::db
