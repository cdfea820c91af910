#include "infra/db/postgres/bulk_insert.hpp"

#include "domain/ascii.hpp"

namespace tinyhop::db::postgres {

BulkInsert::BulkInsert(std::string_view insert, std::span<const Params> rows) {
  constexpr std::string_view opening = "VALUES (";
  const std::vector<Oid> element_types = types_of(rows);
  sql = insert.substr(0, insert.find(opening));
  insert.remove_prefix(sql.size() + opening.size());

  std::vector<std::string> columns;
  for (const std::string& item : ascii::split(ascii::take_until(insert, ')'), ',')) {
    const std::size_t at = ascii::to_integer<std::size_t>(ascii::trim(item).substr(1)).value() - 1;
    if (element_types.at(at) == any_type) {
      columns.emplace_back("NULL");
      continue;
    }
    types.push_back(array_type_of(element_types[at]));
    arrays.push_back(array_of(rows, at, element_types[at]));
    columns.push_back("unnest($" + std::to_string(arrays.size()) + ')');
  }
  sql.append("SELECT ").append(ascii::join(columns, ", ")).append(insert);
}

Params BulkInsert::params() const {
  Params params;
  params.reserve(arrays.size());
  for (const std::string& array : arrays) params.emplace_back(Blob{array});
  return params;
}

}  // namespace tinyhop::db::postgres
