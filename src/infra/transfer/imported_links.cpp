#include "infra/transfer/imported_links.hpp"

#include <algorithm>

#include "domain/base/ascii.hpp"
#include "domain/base/percent.hpp"
#include "infra/json/link_fields.hpp"

namespace tinyhop::transfer {
namespace {

using link::State;

template <class T>
Result<T> blamed(Result<T> result, Field field) {
  return result ? std::move(result) : std::move(result).in(name_of(field));
}

std::vector<std::string> items_of(std::string_view cell, std::string_view separators) {
  std::vector<std::string> items;
  const std::string ends = std::string(separators) + '\n';
  while (!cell.empty()) {
    const std::size_t size = cell.find_first_of(ends);
    const std::string_view item = trimmed(cell.substr(0, size));
    if (!item.empty()) items.emplace_back(item);
    cell.remove_prefix(std::min(size, cell.size() - 1) + 1);
  }
  return items;
}

std::string_view without_slashes(std::string_view path) {
  if (path.starts_with('/')) path.remove_prefix(1);
  if (path.ends_with('/')) path.remove_suffix(1);
  return path;
}

// The scheme may be missing, and a bare code is taken too.
struct ShortUrl {
  explicit ShortUrl(std::string_view text) {
    if (const auto scheme = text.find("://"); scheme != text.npos) text.remove_prefix(scheme + 3);
    if (text.find_first_of("./") != text.npos) host = ascii::lower(ascii::take_until(text, '/'));
    code = percent::decode(without_slashes(text));
  }

  std::string host;
  std::string code;
};

Result<void> read_codes(ImportedLink& imported, const Record& record) {
  std::string code(without_slashes(record[Field::code]));
  const std::string& domain = record[Field::domain];
  if (!is_blank(domain) && domain != "DEFAULT") imported.request.domain = ascii::lower(domain);
  if (!imported.is_native && !record[Field::short_url].empty()) {
    ShortUrl url(record[Field::short_url]);
    if (imported.request.domain.empty()) imported.request.domain = std::move(url.host);
    if (code.empty()) code = std::move(url.code);
    if (code.empty()) return Error{Fault::invalid, "has no code after its domain", "short_url"};
  }

  imported.aliases = items_of(record[Field::aliases], ", |");
  if (!imported.is_native) {
    // These are Bitly's custom links, of which the first is the one that people know.
    std::erase_if(imported.aliases, is_blank);
    for (std::string& alias : imported.aliases) alias = ShortUrl(alias).code;
    if (!imported.aliases.empty()) std::swap(code, imported.aliases.front());
    std::erase(imported.aliases, "");
  }
  if (!code.empty()) imported.request.code = std::move(code);
  return {};
}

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
               excerpt(cell) + " is not a known status; leave the column out with --map status="};
}

// A title may have been wrapped, and may be any word.
link::FieldInput line_in(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\t'; }, ' ');
  return text;
}

Result<link::FieldInput> json_input_in(const std::string& cell, const link::Field& field) {
  const boost::json::object given{{field.name, cell}};
  return TRY(json::field_inputs_of(TRY(json::Fields::of_json(given, {&field.name, 1})))).at(&field);
}

// `cell` is not empty.
Result<link::FieldInput> input_in(const std::string& cell, const link::Field& field,
                                  const Source& source, DateReader& dates) {
  using enum link::FieldType;
  const link::FieldType type = field.type();
  if (type != text && type != list && is_blank(cell)) return std::monostate();
  switch (type) {
    case text: return line_in(cell);
    case list: return items_of(cell, source.tag_separators);
    case flag: return TRY(blamed(flag_in(cell), column_for(field)));
    case number: return TRY(blamed(count_in(cell), column_for(field)));
    case url: return cell;
    case password: return link::PasswordHash{cell};
    case rules:
    case variants: return json_input_in(cell, field);
    case time: break;
  }
  const std::optional<Instant> instant = TRY(blamed(dates.read(cell), column_for(field)));
  return instant ? link::FieldInput(*instant) : std::monostate();
}

Result<link::FieldInputs> inputs_in(const Record& record, const Source& source, DateReader& dates) {
  link::FieldInputs inputs;
  for (const link::Field& field : link::fields()) {
    const std::string& cell = record[column_for(field)];
    if (cell.empty()) continue;
    link::FieldInput input = TRY(input_in(cell, field, source, dates));
    if (!std::holds_alternative<std::monostate>(input)) inputs[&field] = std::move(input);
  }
  if (const std::string& description = record[Field::description]; !description.empty()) {
    inputs.try_emplace(&link::field_named("title"), line_in(description));
  }
  return inputs;
}

bool has_field(const ImportedLink& imported, std::string_view name) {
  return imported.request.fields.contains(&link::field_named(name));
}

// Other shorteners count every click against a link's limit.
Result<std::int64_t> visits_used_in(const Record& record, const ImportedLink& imported) {
  const bool by_clicks = is_blank(record[Field::visits_used]) && has_field(imported, "max_visits");
  const Field used = by_clicks ? Field::clicks : Field::visits_used;
  return blamed(count_in(record[used]), used);
}

Result<void> read_state(ImportedLink& imported, const Record& record) {
  const auto flag = [&](Field field) { return blamed(flag_in(record[field]), field); };
  const std::string& status = record[Field::status];
  imported.state = TRY(blamed(state_in(status), Field::status));
  if (TRY(flag(Field::banned))) imported.state = State::blocked;
  // A status that rests on another column must not be lost with that column.
  const auto is = [&](std::string_view word) { return ascii::equal_ignoring_case(status, word); };
  if ((is("expired") && !has_field(imported, "expires_at")) ||
      (is("scheduled") && !has_field(imported, "starts_at")) ||
      (is("used_up") && !has_field(imported, "max_visits"))) {
    imported.state = std::max(imported.state, State::disabled);
  }
  // Archiving only takes a link off a list: it still redirects.
  if (TRY(flag(Field::archived)) || is("archived") || is("hidden")) {
    using Tags = std::vector<std::string>;
    const auto tags = imported.request.fields.try_emplace(&link::field_named("tags"), Tags()).first;
    std::get<Tags>(tags->second).emplace_back("archived");
  }
  // The column may also hold the password itself, which no message may show.
  const Result<bool> has_password = flag_in(record[Field::has_password]);
  imported.lacks_its_password =
      (!has_password || *has_password) && !has_field(imported, "password");
  imported.has_generated_code = TRY(flag(Field::has_generated_code));
  return {};
}

}  // namespace

Result<ImportedLink> imported_link_of(const Record& record, const Columns& columns,
                                      DateReader& dates) {
  if (record[Field::url].empty()) return Error{Fault::invalid, "is empty", "url"};
  ImportedLink imported{.request = {.url = record[Field::url]}, .is_native = columns.is_native()};
  link::LinkRequest& request = imported.request;
  TRY(read_codes(imported, record));
  if (!record[Field::owner].empty()) request.owner = record[Field::owner];

  request.fields = TRY(inputs_in(record, columns.source(), dates));

  const auto time = [&](Field field) { return blamed(dates.read(record[field]), field); };
  imported.created_at = TRY(time(Field::created_at));
  imported.changed_at = TRY(time(Field::changed_at));
  imported.last_visited_at = TRY(time(Field::last_visited_at));
  imported.clicks = TRY(blamed(count_in(record[Field::clicks]), Field::clicks));
  imported.visits_used = TRY(visits_used_in(record, imported));
  TRY(read_state(imported, record));
  return imported;
}

}  // namespace tinyhop::transfer
