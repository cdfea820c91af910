#pragma once

#include <cctz/time_zone.h>

#include <string>
#include <string_view>

#include "domain/base/result.hpp"
#include "domain/visit/report/report.hpp"

namespace tinyhop::system {

// A zone of the system's IANA database; UTC by default.
class TimeZone final : public visit::Calendar {
 public:
  // By its present name or an old one, such as `Asia/Calcutta`.
  static Result<TimeZone> named(std::string_view name);

  // As it was asked for.
  [[nodiscard]] const std::string& name() const { return name_; }

  // RFC 3339 with this zone's offset.
  [[nodiscard]] std::string text_of(Instant instant) const;

  // By a format of cctz::parse, in this zone unless the text has an offset. From 1970 to 9999.
  [[nodiscard]] std::optional<Instant> parse(const std::string& format,
                                             const std::string& text) const;

  [[nodiscard]] Instant start_of(visit::Interval interval, Instant within) const override;
  [[nodiscard]] Instant next_start(visit::Interval interval, Instant start) const override;

 private:
  [[nodiscard]] bool starts_an_hour(Instant quarter) const;
  [[nodiscard]] Instant first_instant_of(cctz::civil_day day) const;

  std::string name_ = "UTC";
  cctz::time_zone zone_;
};

}  // namespace tinyhop::system
