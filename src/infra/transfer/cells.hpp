#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/base/clock.hpp"
#include "domain/base/result.hpp"
#include "infra/system/time_zone.hpp"

// Values as exporters and spreadsheets spell them. Whatever could be read in two ways is refused.
namespace tinyhop::transfer {

// Without the white space around it, no-break spaces included.
std::string_view trimmed(std::string_view cell);

// Empty, or a way to write nothing, such as `NULL`.
bool is_blank(std::string_view cell);

// How a database writes nothing. Unlike the other blanks, nobody means it as a code or a title.
bool is_null(std::string_view cell);

// Such as `#NAME?`, which Excel makes of `-x1`.
bool is_spreadsheet_error(std::string_view cell);

// Those that are not empty, trimmed. A line break always ends one.
std::vector<std::string> items_of(std::string_view cell, std::string_view separators);

// A whole number, with or without thousands separators. A blank is zero.
Result<std::int64_t> count_in(std::string_view cell);

// A blank is false.
Result<bool> flag_in(std::string_view cell);

// The cell in quotes, cut short and made printable, for a message.
std::string excerpt(std::string_view cell);

enum class DateOrder { dmy, mdy };
inline constexpr std::array<std::string_view, 2> date_order_names{"dmy", "mdy"};

// For one thread at a time.
class DateReader {
 public:
  // `zone` is for times that name none.
  DateReader(std::optional<DateOrder> order, system::TimeZone zone)
      : order_(order), zone_(std::move(zone)) {}

  // Nothing for a blank. `usual` is the order of the cell's column, for a reader that was given
  // none. An ambiguous date fails with `conflict`.
  Result<std::optional<Instant>> read(std::string_view cell, std::optional<DateOrder> usual = {});

 private:
  Result<Instant> read_words(std::string_view cell, std::optional<DateOrder> order);
  std::optional<Instant> read_as(const std::string& text, std::span<const std::string_view> days,
                                 std::string& last_format) const;

  std::optional<DateOrder> order_;
  system::TimeZone zone_;

  // A file keeps to one format, so what fitted last is tried first.
  std::string last_plain_ = "%Y-%m-%d";
  std::string last_day_first_ = "%d/%m/%Y";
  std::string last_month_first_ = "%m/%d/%Y";
};

}  // namespace tinyhop::transfer
