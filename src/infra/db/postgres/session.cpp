// Statements are sent without waiting, and their answers are collected at the next `run`. The
// socket never blocks, and every wait to write also reads, so a batch of any size cannot leave both
// ends stuck writing.
#include "infra/db/postgres/session.hpp"

#include <algorithm>
#include <exception>
#include <list>
#include <map>
#include <unordered_set>

#include "infra/db/postgres/bulk_insert.hpp"
#include "infra/db/statement_span.hpp"

namespace tinyhop::db::postgres {
namespace {

class Session final : public Connection {
 public:
  Session(Handle handle, Supervision supervision)
      : handle_(std::move(handle)), supervision_(std::move(supervision)) {
    require(PQsetnonblocking(raw(), 1) == 0);
    PQsetNoticeReceiver(raw(), note_warning, &warned_);
  }

  [[nodiscard]] Engine engine() const override { return Engine::postgres; }

  // A server speaks unasked only to say goodbye.
  [[nodiscard]] bool is_usable() const override {
    return PQstatus(raw()) == CONNECTION_OK && supervision_.is_current() &&
           !has_unread_input(*raw());
  }

  std::int64_t run(std::string_view sql, const Params& params, const RowHandler& on_row) override {
    const auto pass_on = [&](std::size_t /*set*/, const Row& row) {
      if (on_row) on_row(row);
    };
    return run_each(sql, {&params, 1}, pass_on).front();
  }

  std::vector<std::int64_t> run_each(std::string_view sql, std::span<const Params> sets,
                                     const IndexedRowHandler& on_row) override {
    if (sets.empty()) return {};
    const StatementSpan span(engine(), sql);
    send(sql, types_of(sets), sets, Awaited::Kind::wanted);
    std::vector<std::int64_t> changed;
    changed.reserve(sets.size());
    collect([&](PGresult& result) {
      for (int row = 0; on_row && row < PQntuples(&result); ++row) {
        on_row(changed.size(), ResultRow(result, row));
      }
      if (sql == "COMMIT") check_commit(result);
      changed.push_back(rows_changed(result));
    });
    return changed;
  }

  void queue_each(std::string_view sql, std::span<const Params> sets) override {
    if (!sets.empty()) send(sql, types_of(sets), sets, Awaited::Kind::queued);
  }

  void queue_inserts(std::string_view insert, std::span<const Params> rows) override {
    if (rows.size() < 2) return queue_each(insert, rows);
    send_inserts(insert, rows, Awaited::Kind::queued);
  }

  std::vector<std::int64_t> try_inserts(std::string_view insert, std::span<const Params> rows,
                                        RowLabel label) override {
    if (rows.size() < 2) return run_each(insert, rows, {});
    const StatementSpan span(engine(), insert);
    send_inserts(std::string(insert).append(" RETURNING ").append(label.column), rows,
                 Awaited::Kind::wanted);
    std::unordered_multiset<std::int64_t> inserted;
    collect([&](PGresult& result) {
      for (int row = 0; row < PQntuples(&result); ++row) {
        inserted.insert(ResultRow(result, row).integer(0));
      }
    });
    std::vector<std::int64_t> counts;
    counts.reserve(rows.size());
    for (const Params& row : rows) {
      counts.push_back(
          !inserted.extract(std::get<std::int64_t>(row[label.parameter].content)).empty());
    }
    return counts;
  }

  void run_script(std::string_view sql) override {
    if (!awaited_.empty()) collect({});
    require(PQsendQuery(raw(), std::string(sql).c_str()) == 1);
    flush();
    std::optional<Failure> failure;
    while (const ResultHandle answer = receive()) {
      if (!failure && is_failure(*answer)) failure = report(*answer);
    }
    if (failure) throw Failure(*failure);
  }

 private:
  struct Statement {
    std::string sql;
    std::vector<Oid> types;
    std::string name;
  };

  using Statements = std::list<Statement>;

  struct Awaited {
    enum class Kind { preparation, queued, wanted };

    Kind kind;
    Statements::iterator statement;
  };

  static void note_warning(void* warned, const PGresult* notice) {
    const char* severity = PQresultErrorField(notice, PG_DIAG_SEVERITY_NONLOCALIZED);
    if (severity != nullptr && std::string_view(severity) == "WARNING") {
      *static_cast<bool*>(warned) = true;
    }
  }

  static bool is_failure(const PGresult& result) {
    return PQresultStatus(&result) == PGRES_FATAL_ERROR;
  }

  [[nodiscard]] PGconn* raw() const { return handle_.get(); }

  void require(bool connected) const {
    if (connected) return;
    supervision_.on_trouble();
    throw Failure(Failure::Kind::unavailable, "the connection was lost");
  }

  [[nodiscard]] Failure report(const PGresult& result) const {
    Failure failure = failure_of(result);
    if (failure.kind() == Failure::Kind::unavailable) supervision_.on_trouble();
    return failure;
  }

  // The server reports success, with only a warning, when its wait for a synchronous replica was
  // cancelled, and also when it rolled a failed transaction back.
  void check_commit(PGresult& result) const {
    if (warned_ || std::string_view(PQcmdStatus(&result)) != "COMMIT") {
      throw Failure(Failure::Kind::unavailable, "the commit was not confirmed");
    }
  }

  Statements::iterator prepared(std::string_view sql, std::vector<Oid> types) {
    const auto fits = [](Oid given, Oid declared) {
      return given == any_type || given == declared;
    };
    const auto found = std::ranges::find_if(statements_, [&](const Statement& known) {
      return known.sql == sql && std::ranges::equal(types, known.types, fits);
    });
    if (found != statements_.end()) {
      statements_.splice(statements_.begin(), statements_, found);
      return found;
    }
    // Keeping the types that were known bounds the variants of a text by its parameters.
    if (const auto last = std::ranges::find(statements_, sql, &Statement::sql);
        last != statements_.end()) {
      std::ranges::transform(types, last->types, types.begin(), [](Oid given, Oid declared) {
        return given == any_type ? declared : given;
      });
    }
    const Statement& fresh = statements_.emplace_front(
        Statement{std::string(sql), std::move(types), std::to_string(++names_used_)});
    require(PQsendPrepare(raw(), fresh.name.c_str(), fresh.sql.c_str(),
                          static_cast<int>(fresh.types.size()), fresh.types.data()) == 1);
    awaited_.push_back({Awaited::Kind::preparation, statements_.begin()});
    return statements_.begin();
  }

  void send(std::string_view sql, std::vector<Oid> types, std::span<const Params> sets,
            Awaited::Kind kind) {
    constexpr std::size_t statements_per_flush = 256;  // Keeps libpq's buffer small.
    require(PQenterPipelineMode(raw()) == 1);
    const auto statement = prepared(sql, std::move(types));
    for (const Params& params : sets) {
      arguments_.assign(params);
      require(PQsendQueryPrepared(raw(), statement->name.c_str(), static_cast<int>(params.size()),
                                  arguments_.values.data(), arguments_.lengths.data(),
                                  arguments_.formats.data(), binary_format) == 1);
      awaited_.push_back({kind, statement});
      if (awaited_.size() % statements_per_flush == 0) flush();
    }
  }

  const InsertText& parsed(std::string_view insert) {
    auto known = inserts_.find(insert);
    if (known == inserts_.end()) known = inserts_.emplace(insert, InsertText(insert)).first;
    return known->second;
  }

  // Citus would take arrays through COPY, on a connection for each shard, and be far slower.
  void send_inserts(std::string_view insert, std::span<const Params> rows, Awaited::Kind kind) {
    constexpr std::size_t most_listed = 16;  // Each number up to this is a statement to prepare.
    const auto send_bulk = [&](const BulkInsert& bulk) {
      send(bulk.sql, bulk.types, {&bulk.params, 1}, kind);
    };
    if (!has_citus_) {
      has_citus_ =
          one("SELECT current_setting('citus.version', true) IS NOT NULL", {}, first_column<bool>);
    }
    const InsertText& text = parsed(insert);
    if (!*has_citus_) return send_bulk(BulkInsert::by_columns(text, rows));
    for (std::size_t done = 0; done < rows.size(); done += most_listed) {
      send_bulk(
          BulkInsert::by_rows(text, rows.subspan(done, std::min(most_listed, rows.size() - done))));
    }
  }

  // Reads every answer even after a failure, so that the session can go on to a rollback.
  void collect(const std::function<void(PGresult&)>& on_wanted) {
    warned_ = false;
    require(PQpipelineSync(raw()) == 1);
    flush();
    std::exception_ptr failure;
    for (const auto& [kind, statement] : std::exchange(awaited_, {})) {
      const ResultHandle answer = receive();
      require(answer != nullptr);
      if (kind == Awaited::Kind::preparation && PQresultStatus(answer.get()) != PGRES_COMMAND_OK) {
        statements_.erase(statement);
      }
      try {
        if (!failure && is_failure(*answer)) throw report(*answer);
        if (!failure && kind == Awaited::Kind::wanted) on_wanted(*answer);
      } catch (...) {
        failure = std::current_exception();
      }
      require(receive() == nullptr);
    }
    const ResultHandle end = receive();
    require(PQresultStatus(end.get()) == PGRES_PIPELINE_SYNC && PQexitPipelineMode(raw()) == 1);
    if (failure) std::rethrow_exception(failure);
  }

  void flush() { require(await_flush(*raw(), supervision_.on_silence)); }

  ResultHandle receive() {
    require(await_result(*raw(), supervision_.on_silence));
    return {PQgetResult(raw()), PQclear};
  }

  bool warned_ = false;            // Since the last statements were sent.
  std::optional<bool> has_citus_;  // Asked at the first need.
  Handle handle_;
  Supervision supervision_;
  Statements statements_;  // Most recently used first, so the search is short.
  std::map<std::string, InsertText, std::less<>> inserts_;
  std::size_t names_used_ = 0;
  std::vector<Awaited> awaited_;
  Arguments arguments_;
};

}  // namespace

std::unique_ptr<Connection> start_session(Handle handle, Supervision supervision) {
  return std::make_unique<Session>(std::move(handle), std::move(supervision));
}

}  // namespace tinyhop::db::postgres
