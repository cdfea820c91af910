#include "domain/backup/backup.hpp"

#include <algorithm>

#include "domain/base/ascii.hpp"

namespace tinyhop::backup {
namespace {

constexpr std::string_view name_start = "tinyhop-";
constexpr std::size_t time_size = std::string_view("20270106T031500.000Z").size();

std::string padded(std::int64_t number, std::size_t width) {
  const std::string digits = std::to_string(number);
  return std::string(width - std::min(width, digits.size()), '0') + digits;
}

std::string spell_time(Instant time) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(time - day);
  return padded(int{date.year()}, 4) + padded(unsigned{date.month()}, 2) +
         padded(unsigned{date.day()}, 2) + 'T' + padded(clock.hours().count(), 2) +
         padded(clock.minutes().count(), 2) + padded(clock.seconds().count(), 2) + '.' +
         padded(clock.subseconds().count(), 3) + 'Z';
}

// Gives some time for any text of the right size.
Instant read_time(std::string_view text) {
  using namespace std::chrono;
  const auto number = [&](std::size_t start, std::size_t size) {
    return ascii::to_integer<int>(text.substr(start, size)).value_or(0);
  };
  return sys_days(year(number(0, 4)) / number(4, 2) / number(6, 2)) + hours(number(9, 2)) +
         minutes(number(11, 2)) + seconds(number(13, 2)) + Duration(number(16, 3));
}

}  // namespace

std::optional<Backup> Backup::of(const StoredFile& file) {
  const std::string_view name = file.name;
  if (name.size() < name_start.size() + time_size + 1 + mark_size) return std::nullopt;
  Backup backup{read_time(name.substr(name_start.size(), time_size)),
                std::string(name.substr(name_start.size() + time_size + 1, mark_size)),
                name.ends_with(".enc"), file.size};
  const bool is_backup =
      backup.file().name == name && ascii::to_integer<std::uint32_t>(backup.database_mark, 16);
  return is_backup ? std::optional(std::move(backup)) : std::nullopt;
}

StoredFile Backup::file() const {
  return {std::string(name_start) + spell_time(made_at) + '-' + database_mark +
              (is_encrypted ? ".db.zst.enc" : ".db.zst"),
          size};
}

Result<std::vector<Backup>> backups_in(Store& store, const std::stop_token& stop) {
  std::vector<Backup> backups;
  for (const StoredFile& file : TRY(store.list(stop))) {
    if (std::optional<Backup> backup = Backup::of(file)) backups.push_back(*std::move(backup));
  }
  std::ranges::sort(backups, std::greater(), &Backup::made_at);
  return backups;
}

const Backup* newest_of_another(std::span<const Backup> backups) {
  const auto other = std::ranges::find_if(backups, [&](const Backup& one) {
    return one.database_mark != backups.front().database_mark;
  });
  return other == backups.end() ? nullptr : &*other;
}

bool have_two_live_databases(std::span<const Backup> backups) {
  const Backup* other = newest_of_another(backups);
  return other != nullptr &&
         std::ranges::contains(backups.subspan(other - backups.data()),
                               backups.front().database_mark, &Backup::database_mark);
}

}  // namespace tinyhop::backup
