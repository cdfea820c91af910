#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "infra/transfer/cells.hpp"
#include "infra/transfer/columns.hpp"

namespace tinyhop::transfer {

// Whether each column of dates has the day or the month first, as far as its own cells show it.
class DateOrders {
 public:
  // Whether it has a date such as 02.03.2024 or 14/05/24.
  static bool bear_on(const Record& record);

  void learn_from(const Record& record);

  // Nothing if no cell shows it, or if the cells disagree.
  [[nodiscard]] std::optional<DateOrder> of(Field column) const;

  // Digits.
  [[nodiscard]] std::string to_text() const;
  static std::optional<DateOrders> from_text(std::string_view text);

 private:
  PerField<unsigned> signs_;
};

}  // namespace tinyhop::transfer
