#include "infra/db/postgres/bulk_insert.hpp"

#include "domain/base/ascii.hpp"

namespace tinyhop::db::postgres {

InsertText::InsertText(std::string_view insert) {
  constexpr std::string_view opening = "VALUES (";
  head = insert.substr(0, insert.find(opening));
  insert.remove_prefix(head.size() + opening.size());
  for (const std::string& item : ascii::split(ascii::take_until(insert, ')'), ',')) {
    parameters.push_back(ascii::to_integer<std::size_t>(ascii::trim(item).substr(1)).value() - 1);
  }
  tail = insert;
}

BulkInsert BulkInsert::by_columns(const InsertText& text, std::span<const Params> rows) {
  const std::vector<Oid> element_types = types_of(rows);
  BulkInsert bulk;
  std::vector<std::string> columns;
  for (const std::size_t at : text.parameters) {
    if (element_types.at(at) == any_type) {
      columns.emplace_back("NULL");
      continue;
    }
    bulk.types.push_back(array_type_of(element_types[at]));
    bulk.arrays.push_back(array_of(rows, at, element_types[at]));
    columns.push_back("unnest($" + std::to_string(bulk.arrays.size()) + ')');
  }
  for (const std::string& array : bulk.arrays) bulk.params.emplace_back(Blob{array});
  bulk.sql = text.with("SELECT " + ascii::join(columns, ", "));
  return bulk;
}

BulkInsert BulkInsert::by_rows(const InsertText& text, std::span<const Params> rows) {
  const std::vector<Oid> row_types = types_of(rows);
  BulkInsert bulk;
  std::vector<std::string> lists;
  for (const Params& row : rows) {
    std::vector<std::string> items;
    items.reserve(text.parameters.size());
    for (const std::size_t at : text.parameters) {
      items.push_back('$' + std::to_string(bulk.params.size() + at + 1));
    }
    lists.push_back('(' + ascii::join(items, ", ") + ')');
    bulk.params.append_range(row);
    bulk.types.append_range(row_types);
  }
  bulk.sql = text.with("VALUES " + ascii::join(lists, ", "));
  return bulk;
}

}  // namespace tinyhop::db::postgres
