#include "infra/system/time_text.hpp"

#include <cctz/time_zone.h>
#include <fmt/compile.h>

namespace tinyhop::system {

std::string to_rfc3339(Instant instant) {
  // Several times as fast as cctz::format, which an export of millions of links notices.
  const auto day = std::chrono::floor<std::chrono::days>(instant);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss time(instant - day);
  std::string text =
      fmt::format(FMT_COMPILE("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}"), int{date.year()},
                  unsigned{date.month()}, unsigned{date.day()}, time.hours().count(),
                  time.minutes().count(), time.seconds().count(), time.subseconds().count());
  text.resize(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text += 'Z';
}

Result<Instant> from_rfc3339(std::string_view text) {
  using namespace std::chrono;
  // Whole seconds come first: a far-off year would overflow any finer unit.
  const auto read = [input = std::string(text)](auto& time) {
    return cctz::parse("%Y-%m-%dT%H:%M:%E*S%Ez", input, cctz::utc_time_zone(), &time);
  };
  sys_seconds whole;
  Instant instant;
  if (text.contains('\0') || !read(whole)) {
    return Error{Fault::invalid, "must be an RFC 3339 time, such as 2030-01-31T12:00:00Z"};
  }
  if (whole < sys_seconds{} || whole >= sys_days{year{10000} / 1 / 1} || !read(instant)) {
    return Error{Fault::invalid, "must lie in the years 1970 to 9999"};
  }
  return instant;
}

}  // namespace tinyhop::system
