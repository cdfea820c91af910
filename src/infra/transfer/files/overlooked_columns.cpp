#include "infra/transfer/files/overlooked_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "domain/base/ascii.hpp"
#include "infra/transfer/cells.hpp"

namespace tinyhop::transfer {
namespace {

// Lists of words. One that ends in `*` is the start of a word, or of the name without its spaces.
struct Resemblance {
  std::string_view field;
  std::string_view meaning;
  std::string_view signs;
  std::string_view unless;
};

constexpr auto resemblances = std::to_array<Resemblance>({
    {"has_password", "passwords",
     "passw* passcode* passphrase* pass pwd pin secret* protect* private lock locked kennwort* "
     "motdepasse* contraseña senha",
     "contact hint by"},
    {"disabled", "which links are switched off",
     "disabl* deactiv* inactiv* suspend* paused revoked blocked closed trashed deleted removed "
     "gesperrt banned",
     "by reason"},
    {"enabled", "which links are switched on", "published live visibility public",
     "at by on date url stats statistics"},
    {"status", "which links are switched off", "status state", "http code redirect country"},
    {"expires_at", "expiry times",
     "expir* until ttl end ends enddate* endtime* validto* validt* deadline* ablauf* bis caduc* "
     "vencim*",
     "url"},
    {"starts_at", "start times", "start starts startdate* since validfrom* activefrom*", "url"},
    {"max_visits", "visit limits",
     "limit maxclick* maxvisit* maxuse* maxhit* maxview* onetime* singleuse*", "rate"},
    {"code", "the links' codes",
     "code codes key keyword hash token path handle ending stub suffix short* slug* alias* vanity* "
     "backhalf* tiny* kurz* kürzel código codigo codice",
     "country status zip postal qr http language currency api response area error redirect "
     "description title long"},
});

// `validUntil` and `Valid until` are both `valid` and `until`.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  for (char previous = ' '; const char c : name) {
    const bool is_in_word = ascii::is_letter(c) || !ascii::is_ascii(c);
    if (!is_in_word || (ascii::is_upper(c) && !ascii::is_upper(previous))) words.emplace_back();
    if (is_in_word) words.back() += ascii::lower(c);
    previous = c;
  }
  std::erase(words, "");
  words.push_back(ascii::join(words, ""));
  return words;
}

bool has_any_word(std::span<const std::string> words, std::string_view wanted) {
  while (!wanted.empty()) {
    const std::string_view sign = ascii::take_until(wanted, ' ');
    const auto fits = [&](std::string_view word) {
      return sign.ends_with('*') ? word.starts_with(sign.substr(0, sign.size() - 1)) : word == sign;
    };
    if (std::ranges::any_of(words, fits)) return true;
  }
  return false;
}

bool is_settled(Field field, const Columns& columns, const ColumnMap& map) {
  if (takes_several_columns(field)) return map[field] == "";
  if (map[field]) return true;
  if (field == Field::code) return columns.has(field) || columns.has(Field::short_url);
  // Of two columns that could close a link, the one that is read may be the empty one.
  return columns.has(field) && columns.source().name != "other";
}

// Punctuation does not count in a map's names, and some of it would end them.
std::string as_mapped(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return ascii::is_control(c) || std::string_view(",=()").contains(c); },
      ' ');
  return std::string(ascii::trim(name));
}

}  // namespace

Result<void> check_nothing_is_overlooked(const Columns& columns, const ColumnMap& map) {
  if (columns.is_native()) return {};
  for (std::size_t column = 0; const std::string& name : columns.names()) {
    if (columns.field_at(column++) || map.ignores(name)) continue;
    if (name.size() > Columns::longest_name) continue;
    const std::vector<std::string> words = words_of(name);
    for (const auto& [field, meaning, signs, unless] : resemblances) {
      if (!has_any_word(words, signs) || has_any_word(words, unless)) continue;
      if (is_settled(column_named(field).value(), columns, map)) break;
      return Error{Fault::invalid,
                   fmt::format("the column {0} may hold {1}; say whether to read it or to leave it "
                               "out (--map {2}={3} or --map ignore={3})",
                               excerpt(name), meaning, field, as_mapped(name))};
    }
  }
  return {};
}

}  // namespace tinyhop::transfer
