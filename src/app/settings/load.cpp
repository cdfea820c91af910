#include "app/settings/load.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <numeric>
#include <system_error>

#include "app/settings/combinations.hpp"
#include "app/settings/table.hpp"
#include "domain/base/ascii.hpp"
#include "infra/system/small_file.hpp"

namespace tinyhop::app {
namespace {

using setting::Row;
using Rows = std::vector<Row>;

constexpr std::string_view variable_prefix = "TINYHOP_";
constexpr std::string_view file_suffix = "_FILE";

Error bad_setting(std::string_view name, std::string_view origin, const std::string& detail) {
  return {Fault::invalid, detail + " (from " + std::string(origin) + ")", std::string(name)};
}

Result<void> assign(Row& row, std::string_view text, std::string_view origin) {
  row.is_given = true;
  const auto result = row.value.set(text);
  if (!result) return bad_setting(row.key, origin, result.error().detail);
  return {};
}

std::string as_key(std::string_view key) {
  return std::string(key);
}

std::string as_variable(std::string_view key) {
  std::string name(variable_prefix);
  for (const char c : key) {
    name += c == '.' ? '_' : static_cast<char>(ascii::is_letter(c) ? c - 'a' + 'A' : c);
  }
  return name;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> costs(b.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char c : a) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t at = 1; at <= b.size(); ++at) {
      const auto replaced = diagonal + (c == b[at - 1] ? 0 : 1);
      diagonal = std::exchange(costs[at], std::min({replaced, costs[at] + 1, costs[at - 1] + 1}));
    }
  }
  return costs.back();
}

// The row called `name`, where `spell` says how the source writes a key.
Result<Row*> find_row(Rows& rows, std::string_view name, std::string (*spell)(std::string_view),
                      std::string_view origin) {
  const auto distance = [&](const Row& row) -> std::size_t {
    const bool lacks_section = name == spell(row.key.substr(row.key.find('.') + 1));
    return lacks_section ? 1 : edit_distance(name, spell(row.key));
  };
  Row& nearest = *std::ranges::min_element(rows, {}, distance);
  if (distance(nearest) == 0) return &nearest;

  Error error = bad_setting(name, origin, "no such setting");
  error.detail += distance(nearest) <= spell(nearest.key).size() / 3
                      ? "; did you mean " + spell(nearest.key) + "?"
                      : "; `tinyhop config` lists them";
  return error;
}

// A TOML value as the other sources would spell it.
std::optional<std::string> spell_toml(const toml::node& node, const Row& row) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  if (!node.is_array() || !std::holds_alternative<setting::List>(row.value.get())) return {};

  setting::List items;
  for (const auto& item : *node.as_array()) {
    if (!item.is_string()) return {};
    items.push_back(item.as_string()->get());
  }
  return ascii::join(items, ",");
}

Result<void> apply_toml(Rows& rows, const std::string& key, const toml::node& node,
                        const std::string& path) {
  const auto origin = path + ":" + std::to_string(node.source().begin.line);
  Row& row = *TRY(find_row(rows, key, as_key, origin));
  const auto text = spell_toml(node, row);
  if (!text) return bad_setting(key, origin, "must be " + row.value.accepts);
  return assign(row, *text, origin);
}

Result<toml::table> parse_toml(const std::string& path) {
  const auto content = TRY(system::read_small_file(path).in(path));
  try {
    return toml::parse(content);
  } catch (const toml::parse_error& error) {
    // The rest of the library's description quotes the file, which may hold secrets.
    auto description = error.description();
    const auto where = error.source().begin;
    return Error{Fault::invalid,
                 "not valid TOML: " + ascii::lower(ascii::take_until(description, ':')),
                 path + ":" + std::to_string(where.line) + ":" + std::to_string(where.column)};
  }
}

Result<void> apply_file(Rows& rows, const std::string& path) {
  const auto document = TRY(parse_toml(path));
  for (const auto& [name, section] : document) {
    const std::string section_name(name.str());
    if (!section.is_table()) {
      TRY(apply_toml(rows, section_name, section, path));
      continue;
    }
    for (const auto& [key, node] : *section.as_table()) {
      TRY(apply_toml(rows, section_name + "." + std::string(key.str()), node, path));
    }
  }
  return {};
}

// Kubernetes describes a service called tinyhop, or tinyhop-anything, in variables with our prefix.
bool is_service_link(std::string_view name, std::string_view value) {
  const auto has = [](std::string_view text, std::string_view part) { return text.contains(part); };
  return has(name, "_SERVICE_") || has(name, "_PORT_") ||
         (name.ends_with("_PORT") && has(value, "://"));
}

Result<void> apply_environment(Rows& rows, const std::vector<std::string>& environment) {
  for (std::string_view value : environment) {
    const auto name = ascii::take_until(value, '=');
    if (!name.starts_with(variable_prefix) || is_service_link(name, value)) continue;

    const auto is_named = [&](const Row& row) { return as_variable(row.key) == name; };
    const bool in_file = name.ends_with(file_suffix) && std::ranges::none_of(rows, is_named);
    const auto plain_name = name.substr(0, name.size() - (in_file ? file_suffix.size() : 0));
    Row& row = *TRY(find_row(rows, plain_name, as_variable, "the environment"));
    if (!in_file) {
      TRY(assign(row, value, name));
      continue;
    }

    const auto rival = as_variable(row.key) + "=";
    if (std::ranges::any_of(environment, [&](auto& entry) { return entry.starts_with(rival); })) {
      return bad_setting(row.key, name, as_variable(row.key) + " is set too; keep one of them");
    }
    const auto content = system::read_small_file(std::string(value));
    if (!content) return bad_setting(row.key, name, content.error().detail);
    TRY(assign(row, ascii::trim(*content), name));
  }
  return {};
}

Result<void> apply_overrides(Rows& rows, const std::vector<std::string>& overrides) {
  for (std::string_view value : overrides) {
    if (!value.contains('=')) {
      return Error{Fault::invalid, "must be followed by section.key=value", "--set"};
    }
    const auto key = ascii::take_until(value, '=');
    Row& row = *TRY(find_row(rows, key, as_key, "--set"));
    TRY(assign(row, value, "--set"));
  }
  return {};
}

// `server.https` stands for those of three settings that are not given.
Result<void> apply_https(Rows& rows, const std::string& host) {
  const std::size_t colon = host.find(':', host.rfind(']') + 1);
  const std::string port = colon == std::string::npos ? ":443" : host.substr(colon);
  const std::map<std::string_view, std::string> implied{{"server.listen", "[::]:80"},
                                                        {"tls.listen", "[::]" + port},
                                                        {"server.base_url", "https://" + host}};
  for (Row& row : rows) {
    if (implied.contains(row.key) && !row.is_given)
      TRY(assign(row, implied.at(row.key), "server.https"));
  }
  return {};
}

void take_as_defaults(Rows& rows) {
  for (Row& row : rows) row.is_given = false;
}

// A file that may be there but cannot be reached must stop the start rather than be skipped.
bool is_surely_absent(const std::string& path) {
  std::error_code error;
  return !std::filesystem::exists(path, error) && !error;
}

}  // namespace

Result<Settings> load_settings(const Sources& sources) {
  Settings settings;
  Rows rows = setting::table(settings);
  for (Row& row : rows) TRY(assign(row, row.default_text, "the defaults"));
  take_as_defaults(rows);

  if (!sources.config_file.empty()) {
    TRY(apply_file(rows, sources.config_file));
  } else if (!is_surely_absent(sources.system_file)) {
    TRY(apply_file(rows, sources.system_file));
  }
  // So that `--https` is enough where a package's file has listeners of its own.
  if (settings.server.https.empty()) take_as_defaults(rows);
  TRY(apply_environment(rows, sources.environment));
  TRY(apply_overrides(rows, sources.overrides));
  if (!settings.server.https.empty()) TRY(apply_https(rows, settings.server.https));
  TRY(check_combinations(settings));
  return settings;
}

}  // namespace tinyhop::app
