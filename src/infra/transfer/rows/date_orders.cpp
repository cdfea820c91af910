#include "infra/transfer/rows/date_orders.hpp"

#include <algorithm>

#include "domain/base/ascii.hpp"

namespace tinyhop::transfer {
namespace {

constexpr unsigned day_first = 1;
constexpr unsigned month_first = 2;
constexpr unsigned day_or_year_first = 4;  // As in 14/05/21.

const std::vector<Field>& date_columns() {
  static const std::vector<Field> columns = [] {
    std::vector all{Field::created_at, Field::changed_at, Field::last_visited_at};
    for (const link::Field& field : link::fields()) {
      if (field.type() == link::FieldType::time) all.push_back(column_for(field));
    }
    return all;
  }();
  return columns;
}

// Nothing unless the cell starts with three numbers, of which the first two are short.
std::optional<unsigned> order_sign_in(std::string_view cell) {
  const std::size_t mark = cell.substr(0, 3).find_first_of("./-");
  if (mark == std::string_view::npos) return std::nullopt;
  const char separator = cell[mark];
  const auto first = ascii::to_integer<unsigned>(ascii::take_until(cell, separator));
  const auto second = ascii::to_integer<unsigned>(ascii::take_until(cell, separator));
  const std::size_t year_digits = std::min(cell.size(), cell.find_first_not_of("0123456789"));
  if (!first || !second || (year_digits != 2 && year_digits != 4)) return std::nullopt;

  const auto is_month = [](unsigned number) { return number >= 1 && number <= 12; };
  const auto is_only_a_day = [](unsigned number) { return number > 12 && number <= 31; };
  if (is_month(*first) && is_only_a_day(*second)) return month_first;
  if (!is_only_a_day(*first) || !is_month(*second)) return 0;
  return year_digits == 4 ? day_first : day_or_year_first;
}

}  // namespace

bool DateOrders::bear_on(const Record& record) {
  return std::ranges::any_of(
      date_columns(), [&](Field column) { return order_sign_in(record[column]).has_value(); });
}

void DateOrders::learn_from(const Record& record) {
  for (const Field column : date_columns()) {
    signs_[column] |= order_sign_in(record[column]).value_or(0);
  }
}

std::optional<DateOrder> DateOrders::of(Field column) const {
  if (signs_[column] == month_first) return DateOrder::mdy;
  if ((signs_[column] & (day_first | month_first)) == day_first) return DateOrder::dmy;
  return std::nullopt;
}

std::string DateOrders::to_text() const {
  std::string text;
  for (const Field column : date_columns()) text += std::to_string(signs_[column]);
  return text;
}

std::optional<DateOrders> DateOrders::from_text(std::string_view text) {
  if (text.size() != date_columns().size() || text.find_first_not_of("01234567") != text.npos) {
    return std::nullopt;
  }
  DateOrders orders;
  for (std::size_t at = 0; at < text.size(); ++at) {
    orders.signs_[date_columns()[at]] = text[at] - '0';
  }
  return orders;
}

}  // namespace tinyhop::transfer
