#pragma once

#include "domain/base/ascii.hpp"
#include "infra/db/connection.hpp"
#include "infra/telemetry/span.hpp"

namespace tinyhop::db {

// OpenTelemetry's `db.system.name`.
constexpr std::string_view system_name(Engine engine) {
  return engine == Engine::sqlite ? "sqlite" : "postgresql";
}

// The span of one statement, named by its first word. It has the SQL, and never the parameters.
class StatementSpan {
 public:
  StatementSpan(Engine engine, std::string_view sql) {
    if (!span_.is_recording()) return;
    sql = ascii::trim(sql);
    span_.rename(sql.substr(0, sql.find_first_of(" \n")));
    span_.set("db.system.name", system_name(engine));
    span_.set("db.query.text", sql.substr(0, 2048));
  }

 private:
  telemetry::Span span_{"", telemetry::SpanKind::client};
};

}  // namespace tinyhop::db
