#include "infra/transfer/rows/imported_state.hpp"

#include <algorithm>

#include "domain/base/ascii.hpp"
#include "infra/transfer/cells.hpp"

namespace tinyhop::transfer {
namespace {

using link::State;

// What was restricted or could not be read comes in disabled, as nothing else would close it here.
Result<State> state_in(std::string_view cell) {
  constexpr auto words = std::to_array<std::pair<std::string_view, State>>({
      {"active", State::live},
      {"enabled", State::live},
      {"expired", State::live},
      {"scheduled", State::live},
      {"used_up", State::live},
      {"archived", State::live},
      {"hidden", State::live},
      {"disabled", State::disabled},
      {"inactive", State::disabled},
      {"deactivated", State::disabled},
      {"banned", State::disabled},
      {"suspended", State::disabled},
      {"unreadable", State::disabled},
      {"blocked", State::blocked},
      {"deleted", State::deleted},
      {"retired", State::retired},
  });
  for (const auto& [word, state] : words) {
    if (ascii::equal_ignoring_case(cell, word)) return state;
  }
  if (is_blank(cell)) return State::live;
  return Error{Fault::invalid,
               excerpt(cell) + " is not a known status; leave the column out (--map status=)",
               "status"};
}

// Each of its columns has a flag, or else the time at which it was done.
Result<bool> was_done(const Record& record, Field field) {
  for (const std::string& cell : items_of(record[field], "")) {
    Result<bool> flag = flag_in(cell).in(name_of(field));
    if (!flag && !ascii::is_digit(cell.front())) return flag;
    if (flag ? *flag : cell.find_first_not_of("0-:. ") != std::string::npos) return true;
  }
  return false;
}

Result<bool> is_enabled(std::string_view cell) {
  for (const std::string_view closed : {"expired", "scheduled", "used_up"}) {
    if (ascii::equal_ignoring_case(cell, closed)) return false;
  }
  if (const Result<State> state = state_in(cell)) return *state == State::live;
  return flag_in(cell).in("enabled");
}

// A column may also hold the password itself, which no message may show.
bool had_password(const Record& record) {
  return std::ranges::any_of(items_of(record[Field::has_password], ""), [](const auto& cell) {
    const Result<bool> flag = flag_in(cell);
    return !flag || *flag;
  });
}

// A column is a flag, or has the other targets.
bool had_rules(const Record& record) {
  return std::ranges::any_of(items_of(record[Field::has_rules], ""), [](const std::string& cell) {
    const Result<bool> flag = flag_in(cell);
    return flag ? *flag : cell.contains("://");
  });
}

}  // namespace

Result<void> read_state(ImportedLink& imported, const Record& record) {
  const auto close_if = [&](bool condition, State state) {
    if (condition) imported.closures.push_back(state);
  };
  const std::string& status = record[Field::status];
  const State shown = TRY(state_in(status));
  close_if(shown != State::live, shown);
  close_if(TRY(was_done(record, Field::disabled)), State::disabled);
  close_if(TRY(was_done(record, Field::deleted)), State::deleted);
  close_if(TRY(was_done(record, Field::blocked)), State::blocked);
  close_if(TRY(was_done(record, Field::banned)), State::blocked);
  close_if(!TRY(is_enabled(record[Field::enabled])), State::disabled);

  // A status that rests on another column must not be lost with that column.
  const auto is = [&](std::string_view word) { return ascii::equal_ignoring_case(status, word); };
  close_if((is("expired") && !imported.has_field("expires_at")) ||
               (is("scheduled") && !imported.has_field("starts_at")) ||
               (is("used_up") && !imported.has_field("max_visits")),
           State::disabled);

  const auto warn = [&](std::string_view loss) {
    const std::optional<std::string>& code = imported.request.code;
    imported.warnings.push_back((code ? excerpt(*code) : "the link") + std::string(loss));
  };
  if (had_password(record) && !imported.has_field("password")) {
    imported.closures.push_back(State::disabled);
    warn(
        " had a password, which is not carried over, so it is disabled; set a password, then "
        "enable it");
  }
  if (had_rules(record)) {
    warn(
        " had redirect rules, which are not carried over, so every visitor gets its main target; "
        "add them again");
  }
  return {};
}

}  // namespace tinyhop::transfer
