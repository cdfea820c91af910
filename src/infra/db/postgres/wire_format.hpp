#pragma once

#include <libpq-fe.h>

#include <span>
#include <vector>

#include "infra/db/connection.hpp"

// Values and errors as libpq carries them. Every value travels in binary.
namespace tinyhop::db::postgres {

inline constexpr int binary_format = 1;

// Of a parameter that is NULL in every set, and left to the server to infer.
inline constexpr Oid any_type = 0;

std::vector<Oid> types_of(std::span<const Params> sets);

Oid array_type_of(Oid element_type);

// The parameter at `index` of every set, as the bytes of an array.
std::string array_of(std::span<const Params> sets, std::size_t index, Oid element_type);

// One set of parameters at a time, in the arrays that PQsendQueryPrepared takes.
struct Arguments {
  // Borrows the text and bytes of `params`.
  void assign(const Params& params);

  std::vector<const char*> values;
  std::vector<int> lengths;
  std::vector<int> formats;
  std::vector<std::uint64_t> integers;  // Big-endian.
};

class ResultRow final : public Row {
 public:
  ResultRow(const PGresult& result, int row) : result_(&result), row_(row) {}

  [[nodiscard]] bool is_null(int column) const override;
  [[nodiscard]] std::int64_t integer(int column) const override;
  [[nodiscard]] std::string_view text(int column) const override { return blob(column); }
  [[nodiscard]] std::string_view blob(int column) const override;

 private:
  const PGresult* result_;
  int row_;
};

// The rows that a statement inserted, updated or deleted.
std::int64_t rows_changed(PGresult& result);

// Names no host, and quotes no stored value.
Failure failure_of(const PGresult& result);

}  // namespace tinyhop::db::postgres
