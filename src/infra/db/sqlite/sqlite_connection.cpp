#include "infra/db/sqlite/sqlite_connection.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <sqlite3.h>

#include <thread>

#include "domain/base/ascii.hpp"
#include "infra/db/sqlite/gathered_log.hpp"
#include "infra/db/sqlite/health.hpp"
#include "infra/db/sqlite/log_trimmer.hpp"
#include "infra/db/statement_span.hpp"

namespace tinyhop::db {
namespace {

class SqliteStatement final : public Row {
 public:
  SqliteStatement(sqlite3* handle, std::string_view sql, const sqlite::Health& health)
      : sql_(sql), health_(health) {
    sqlite3_stmt* prepared = nullptr;
    if (sqlite3_prepare_v3(handle, sql.data(), static_cast<int>(sql.size()),
                           SQLITE_PREPARE_PERSISTENT, &prepared, nullptr) != SQLITE_OK) {
      health_.throw_failure();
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
    if (sqlite3_stmt_readonly(raw()) == 0) health_.check_writing();
    sqlite3* handle = sqlite3_db_handle(raw());
    const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> rewind(raw(), sqlite3_reset);
    for (int slot = 1; const std::size_t param : param_of_slot_) {
      const auto bind_to_slot = [&](auto value) { return bind(slot++, value); };
      if (std::visit(bind_to_slot, params.at(param).content) != SQLITE_OK) health_.throw_failure();
    }
    int status = SQLITE_OK;
    while ((status = sqlite3_step(raw())) == SQLITE_ROW) {
      health_.check_reading();
      on_row(*this);
    }
    if (status != SQLITE_DONE) health_.throw_failure();
    health_.check_reading();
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
  const sqlite::Health& health_;
  std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement_{nullptr, sqlite3_finalize};
  std::vector<std::size_t> param_of_slot_;
};

// `FULL` syncs the log at every commit. The query opens the log.
constexpr const char* writer_settings = R"(
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA mmap_size = 0;
    PRAGMA cache_size = -16000;
    PRAGMA temp_store = MEMORY;
    PRAGMA secure_delete = FAST;
    SELECT 1 FROM sqlite_schema LIMIT 1;)";

class SqliteConnection final : public Connection {
 public:
  SqliteConnection(SqliteFile& file, Driver::Use use)
      : file_(file), handle_(file.path, file.index_loss()) {
    if (!handle_.is_open()) health_.throw_failure();
    health_.check_header();
    use == Driver::Use::reading ? prepare_to_read() : prepare_to_write();
  }

  ~SqliteConnection() override {
    if (!health_.can_write()) handle_.leave_untouched();
  }

  [[nodiscard]] Engine engine() const override { return Engine::sqlite; }
  [[nodiscard]] bool is_usable() const override { return health_.can_read(); }

  // SQLite would otherwise take its write lock late, and fail rather than wait for it.
  void begin_write() override {
    constexpr const char* begin = "BEGIN IMMEDIATE";
    const StatementSpan span(engine(), begin);
    health_.check_header();
    health_.check_writing();
    if (log_trimmer_) log_trimmer_->trim_if_due();
    if (try_patiently(begin) != SQLITE_OK) health_.throw_failure();
    file_.write_lock_wait.end();
  }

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
  void prepare_to_read() {
    execute("PRAGMA query_only = ON; PRAGMA mmap_size = 0");
    if (file_.mapping.is_broken()) return;
    health_.depend_on_mapping();
    mapped_file_.emplace(handle_.get(), file_.mapping);
    execute("PRAGMA mmap_size = 1048576");  // Any size above 0 has it ask MappedFile for its pages.
  }

  void prepare_to_write() {
    // While two connections give a new file its log, SQLite refuses one of them without waiting.
    while (try_patiently(writer_settings) == SQLITE_BUSY && file_.write_lock_wait.goes_on()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    if (sqlite3_errcode(handle_.get()) != SQLITE_OK) health_.throw_failure();
    health_.check_reading();
    // A file system may not allow a log, and then SQLite keeps to its rollback journal.
    if (one("PRAGMA journal_mode", {}, first_column<std::string>) != "wal") return;
    gathered_log_.emplace(handle_.get());
    log_trimmer_.emplace(handle_, file_);
  }

  int try_patiently(const char* script) {
    return handle_.with_patience([&] { return file_.write_lock_wait.goes_on(); },
                                 [&] { return try_script(script); });
  }

  int try_script(const char* script) {
    return sqlite3_exec(handle_.get(), script, nullptr, nullptr, nullptr);
  }

  void execute(const char* script) {
    if (try_script(script) != SQLITE_OK) health_.throw_failure();
    health_.check_reading();
  }

  SqliteStatement& prepared(std::string_view sql) {
    if (const auto found = statements_.find(sql); found != statements_.end()) return *found->second;
    auto statement = std::make_unique<SqliteStatement>(handle_.get(), sql, health_);
    const std::string_view key = statement->sql();
    return *statements_.emplace(key, std::move(statement)).first->second;
  }

  SqliteFile& file_;
  std::optional<sqlite::MappedFile> mapped_file_;
  std::optional<sqlite::GatheredLog> gathered_log_;
  sqlite::Handle handle_;
  sqlite::Health health_{handle_, file_};
  std::optional<sqlite::LogTrimmer> log_trimmer_;
  boost::unordered_flat_map<std::string_view, std::unique_ptr<SqliteStatement>,
                            std::hash<std::string_view>>
      statements_;
};

}  // namespace

std::unique_ptr<Connection> connect_sqlite(SqliteFile& file, Driver::Use use) {
  return std::make_unique<SqliteConnection>(file, use);
}

}  // namespace tinyhop::db
