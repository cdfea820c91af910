#include "infra/db/postgres/wire_format.hpp"

#include <endian.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "domain/base/ascii.hpp"

namespace tinyhop::db::postgres {
namespace {

// From the catalogue pg_type, where they never change.
constexpr Oid bool_type = 16;
constexpr Oid bytea_type = 17;
constexpr Oid int8_type = 20;
constexpr Oid int4_type = 23;
constexpr Oid text_type = 25;
constexpr Oid bytea_array_type = 1001;
constexpr Oid text_array_type = 1009;
constexpr Oid int8_array_type = 1016;

template <class T>
T bytes_as(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

// A value's bytes, or nothing for NULL. Those of an integer are put in `number`.
std::optional<std::string_view> bytes_of(const Value& value, std::uint64_t& number) {
  if (const auto* integer = std::get_if<std::int64_t>(&value.content)) {
    number = htobe64(static_cast<std::uint64_t>(*integer));
    return std::string_view(reinterpret_cast<const char*>(&number), sizeof number);
  }
  if (const auto* text = std::get_if<std::string_view>(&value.content)) return *text;
  if (const auto* blob = std::get_if<Blob>(&value.content)) return blob->bytes;
  return std::nullopt;
}

}  // namespace

std::vector<Oid> types_of(std::span<const Params> sets) {
  constexpr std::array by_alternative{any_type, int8_type, text_type, bytea_type};
  std::vector<Oid> types(sets.front().size(), any_type);
  for (const Params& params : sets) {
    for (std::size_t index = 0; index < types.size(); ++index) {
      if (types[index] == any_type) types[index] = by_alternative[params.at(index).content.index()];
    }
  }
  return types;
}

Oid array_type_of(Oid element_type) {
  if (element_type == int8_type) return int8_array_type;
  return element_type == text_type ? text_array_type : bytea_array_type;
}

std::string array_of(std::span<const Params> sets, std::size_t index, Oid element_type) {
  constexpr std::uint32_t null_length = -1;
  std::string array;
  array.reserve(32 + 12 * sets.size());
  const auto add_word = [&](std::size_t word) {
    const std::uint32_t big_endian = htobe32(static_cast<std::uint32_t>(word));
    array.append(reinterpret_cast<const char*>(&big_endian), sizeof big_endian);
  };
  // One dimension that may hold NULL, of this type and length, counted from 1.
  for (const std::size_t word : {1UL, 1UL, std::size_t{element_type}, sets.size(), 1UL}) {
    add_word(word);
  }
  for (std::uint64_t number = 0; const Params& params : sets) {
    const std::optional<std::string_view> bytes = bytes_of(params[index], number);
    add_word(bytes ? bytes->size() : null_length);
    array += bytes.value_or("");
  }
  return array;
}

void Arguments::assign(const Params& params) {
  values.assign(params.size(), nullptr);
  lengths.assign(params.size(), 0);
  formats.assign(params.size(), binary_format);
  integers.resize(params.size());
  for (std::size_t index = 0; index < params.size(); ++index) {
    if (const std::optional<std::string_view> bytes = bytes_of(params[index], integers[index])) {
      values[index] = bytes->empty() ? "" : bytes->data();  // A null pointer would stand for NULL.
      lengths[index] = static_cast<int>(bytes->size());
    }
  }
}

bool ResultRow::is_null(int column) const {
  return PQgetisnull(result_, row_, column) != 0;
}

std::int64_t ResultRow::integer(int column) const {
  if (is_null(column)) return 0;
  const char* bytes = PQgetvalue(result_, row_, column);
  switch (PQftype(result_, column)) {
    case int8_type: return static_cast<std::int64_t>(be64toh(bytes_as<std::uint64_t>(bytes)));
    case int4_type: return static_cast<std::int32_t>(be32toh(bytes_as<std::uint32_t>(bytes)));
    case bool_type: return bytes_as<std::uint8_t>(bytes);
    default:
      throw Failure(Failure::Kind::refused, std::string("the column ") + PQfname(result_, column) +
                                                " is read as an integer; cast it to BIGINT");
  }
}

std::string_view ResultRow::blob(int column) const {
  return {PQgetvalue(result_, row_, column),
          static_cast<std::size_t>(PQgetlength(result_, row_, column))};
}

std::int64_t rows_changed(PGresult& result) {
  if (std::string_view(PQcmdStatus(&result)).starts_with("SELECT")) return 0;
  return ascii::to_integer<std::int64_t>(PQcmdTuples(&result)).value_or(0);
}

Failure failure_of(const PGresult& result) {
  using enum Failure::Kind;
  const char* code = PQresultErrorField(&result, PG_DIAG_SQLSTATE);
  const std::string_view state = code == nullptr ? "08" : code;
  // Such a message may name a node of the cluster.
  if (state.starts_with("08")) return {unavailable, "the connection was lost"};

  const std::string message = PQresultErrorField(&result, PG_DIAG_MESSAGE_PRIMARY);
  if (state == "40001" || state == "40P01") return {contended, message};
  if (state == "42501") return {forbidden, message};
  if (state == "22021") return {malformed, message};
  // Read-only, idle too long, a lock not had; out of resources, stopped or timed out, I/O, damage.
  constexpr std::array<std::string_view, 7> outages{"25006", "25P03", "55P03", "53",
                                                    "57",    "58",    "XX00"};
  const bool is_outage = std::ranges::any_of(
      outages, [&](std::string_view start) { return state.starts_with(start); });
  return {is_outage && state != "XX000" ? unavailable : refused, message};
}

}  // namespace tinyhop::db::postgres
