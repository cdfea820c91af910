#include "infra/system/time_zone.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>

#include "domain/base/ascii.hpp"

namespace tinyhop::system {
namespace {

using visit::Interval;
using visit::Quarters;

// Where cctz looks too.
std::filesystem::path zone_folder() {
  const char* given = std::getenv("TZDIR");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  return given != nullptr && *given != '\0' ? given : "/usr/share/zoneinfo";
}

// cctz takes any path for a name, and remembers every name that it is asked for, also a wrong one.
bool is_installed_zone(std::string_view name) {
  const bool well_formed =
      name.size() <= 64 && !name.starts_with('/') && !name.contains("//") &&
      std::ranges::all_of(name, [](char c) {
        return ascii::is_alphanumeric(c) || c == '/' || c == '_' || c == '-' || c == '+';
      });
  std::error_code ignored;
  return well_formed && name != "localtime" && is_regular_file(zone_folder() / name, ignored);
}

using ZoneAliases = std::map<std::string, std::string, std::less<>>;

// Newer systems have no file for a zone's old names unless `tzdata-legacy` is installed. Their
// source of the whole database still has each, as a line such as `L Asia/Kolkata Asia/Calcutta`.
ZoneAliases read_zone_aliases() {
  ZoneAliases aliases;
  std::ifstream source(zone_folder() / "tzdata.zi");
  for (std::string line; std::getline(source, line);) {
    if (!line.starts_with("L ")) continue;
    const std::vector<std::string> words = ascii::split(line, ' ');
    if (words.size() >= 3) aliases.emplace(words[2], words[1]);
  }
  return aliases;
}

std::optional<std::string> installed_name_of(std::string_view name) {
  constexpr int longest_chain = 4;  // An alias may name another alias.
  for (int step = 0; step <= longest_chain; ++step) {
    if (is_installed_zone(name)) return std::string(name);
    static const ZoneAliases aliases = read_zone_aliases();
    const auto alias = aliases.find(name);
    if (alias == aliases.end()) break;
    name = alias->second;
  }
  return std::nullopt;
}

cctz::civil_day first_day_of(Interval interval, cctz::civil_day day) {
  if (interval == Interval::month) return cctz::civil_month(day);
  if (interval == Interval::week) return cctz::prev_weekday(day + 1, cctz::weekday::monday);
  return day;
}

}  // namespace

Result<TimeZone> TimeZone::named(std::string_view name) {
  TimeZone found;
  if (name == "UTC") return found;
  found.name_ = name;
  const std::optional<std::string> installed = installed_name_of(name);
  if (installed && cctz::load_time_zone(*installed, &found.zone_)) return found;
  return Error{Fault::invalid, "must be the IANA name of a time zone, such as Europe/Berlin"};
}

std::string TimeZone::text_of(Instant instant) const {
  return cctz::format("%Y-%m-%dT%H:%M:%S%Ez", instant, zone_);
}

std::optional<Instant> TimeZone::parse(const std::string& format, const std::string& text) const {
  using namespace std::chrono;
  // Whole seconds come first: a far-off year would overflow any finer unit.
  sys_seconds whole;
  if (text.contains('\0') || !cctz::parse(format, text, zone_, &whole) || whole < sys_seconds{} ||
      whole >= sys_days{year{10000} / 1 / 1}) {
    return std::nullopt;
  }
  Instant instant = whole;
  if (text.contains('.')) cctz::parse(format, text, zone_, &instant);
  return instant;
}

// An hour that the clocks repeat is two intervals, and one that they cut short is a short one.
bool TimeZone::starts_an_hour(Instant quarter) const {
  const auto local = zone_.lookup(quarter);
  return local.cs.minute() < 15 || local.offset != zone_.lookup(quarter - Quarters(1)).offset;
}

// Where the clocks skip midnight, a day starts with the jump.
Instant TimeZone::first_instant_of(cctz::civil_day day) const {
  return cctz::convert(day, zone_);
}

Instant TimeZone::start_of(Interval interval, Instant within) const {
  if (interval != Interval::hour) {
    return first_instant_of(first_day_of(interval, cctz::civil_day(cctz::convert(within, zone_))));
  }
  Instant start = std::chrono::floor<Quarters>(within);
  while (!starts_an_hour(start)) start -= Quarters(1);
  return start;
}

Instant TimeZone::next_start(Interval interval, Instant start) const {
  if (interval == Interval::hour) {
    Instant next = start + Quarters(1);
    while (!starts_an_hour(next)) next += Quarters(1);
    return next;
  }
  const cctz::civil_day day = first_day_of(interval, cctz::civil_day(cctz::convert(start, zone_)));
  if (interval == Interval::month) return first_instant_of(cctz::civil_month(day) + 1);
  return first_instant_of(day + (interval == Interval::week ? 7 : 1));
}

}  // namespace tinyhop::system
