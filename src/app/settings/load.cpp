#include "app/settings/load.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <system_error>

#include "app/settings/table.hpp"
#include "domain/base/ascii.hpp"

namespace tinyhop::app {
namespace {

using setting::Row;
using Rows = std::vector<Row>;

constexpr std::size_t max_settings_file_size = std::size_t{1024} * 1024;
constexpr std::string_view variable_prefix = "TINYHOP_";
constexpr std::string_view file_suffix = "_FILE";

Error bad_setting(std::string_view name, std::string_view origin, const std::string& detail) {
  return {Fault::invalid, detail + " (from " + std::string(origin) + ")", std::string(name)};
}

Result<void> assign(const Row& row, std::string_view text, std::string_view origin) {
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
Result<const Row*> find_row(const Rows& rows, std::string_view name,
                            std::string (*spell)(std::string_view), std::string_view origin) {
  const auto distance = [&](const Row& row) -> std::size_t {
    const bool lacks_section = name == spell(row.key.substr(row.key.find('.') + 1));
    return lacks_section ? 1 : edit_distance(name, spell(row.key));
  };
  const Row& nearest = *std::ranges::min_element(rows, {}, distance);
  if (distance(nearest) == 0) return &nearest;

  Error error = bad_setting(name, origin, "no such setting");
  error.detail += distance(nearest) <= spell(nearest.key).size() / 3
                      ? "; did you mean " + spell(nearest.key) + "?"
                      : "; `tinyhop config` lists them";
  return error;
}

Result<std::string> read_settings_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string content(max_settings_file_size + 1, '\0');
  file.read(content.data(), std::ssize(content));
  if (file.good()) return Error{Fault::invalid, "the file is larger than 1MB"};
  if (!file.eof()) {
    return Error{Fault::invalid, "cannot read the file: " + std::generic_category().message(errno)};
  }
  return content.substr(0, file.gcount());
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

Result<void> apply_toml(const Rows& rows, const std::string& key, const toml::node& node,
                        const std::string& path) {
  const auto origin = path + ":" + std::to_string(node.source().begin.line);
  const Row& row = *TRY(find_row(rows, key, as_key, origin));
  const auto text = spell_toml(node, row);
  if (!text) return bad_setting(key, origin, "must be " + row.value.accepts);
  return assign(row, *text, origin);
}

Result<toml::table> parse_toml(const std::string& path) {
  const auto content = TRY(read_settings_file(path).in(path));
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

Result<void> apply_file(const Rows& rows, const std::string& path) {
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

Result<void> apply_environment(const Rows& rows, const std::vector<std::string>& environment) {
  for (std::string_view value : environment) {
    const auto name = ascii::take_until(value, '=');
    if (!name.starts_with(variable_prefix) || is_service_link(name, value)) continue;

    const bool in_file = name.ends_with(file_suffix);
    const auto plain_name = name.substr(0, name.size() - (in_file ? file_suffix.size() : 0));
    const Row& row = *TRY(find_row(rows, plain_name, as_variable, "the environment"));
    if (!in_file) {
      TRY(assign(row, value, name));
      continue;
    }

    const auto rival = as_variable(row.key) + "=";
    if (std::ranges::any_of(environment, [&](auto& entry) { return entry.starts_with(rival); })) {
      return bad_setting(row.key, name, as_variable(row.key) + " is set too; keep one of them");
    }
    const auto content = read_settings_file(std::string(value));
    if (!content) return bad_setting(row.key, name, content.error().detail);
    TRY(assign(row, ascii::trim(*content), name));
  }
  return {};
}

Result<void> apply_overrides(const Rows& rows, const std::vector<std::string>& overrides) {
  for (std::string_view value : overrides) {
    if (!value.contains('=')) {
      return Error{Fault::invalid, "must be followed by section.key=value", "--set"};
    }
    const auto key = ascii::take_until(value, '=');
    const Row& row = *TRY(find_row(rows, key, as_key, "--set"));
    TRY(assign(row, value, "--set"));
  }
  return {};
}

Result<void> check_combination(const Settings& settings) {
  if (settings.generator.type == "feistel" && settings.generator.key.empty()) {
    return Error{Fault::invalid, "must be set when generator.type is feistel", "generator.key"};
  }
  if (settings.links.recycle_after && settings.generator.type != "pool") {
    return Error{Fault::invalid, "works only when generator.type is pool", "links.recycle_after"};
  }
  if (const auto& database = settings.database; database.url.starts_with("sqlite:")) {
    const std::string needs = "works only when database.url is a postgresql:// URL";
    if (!database.admin_url.empty()) return Error{Fault::invalid, needs, "database.admin_url"};
    if (!database.replicas.empty()) return Error{Fault::invalid, needs, "database.replicas"};
  }
  if (settings.links.allowed_schemes.empty()) {
    return Error{Fault::invalid, "must name at least one scheme", "links.allowed_schemes"};
  }
  return {};
}

// A file that may be there but cannot be reached must stop the start rather than be skipped.
bool is_surely_absent(const std::string& path) {
  std::error_code error;
  return !std::filesystem::exists(path, error) && !error;
}

}  // namespace

Result<Settings> load_settings(const Sources& sources) {
  Settings settings;
  const Rows rows = setting::table(settings);
  for (const Row& row : rows) TRY(assign(row, row.default_text, "the defaults"));

  if (!sources.config_file.empty()) {
    TRY(apply_file(rows, sources.config_file));
  } else if (!is_surely_absent(sources.system_file)) {
    TRY(apply_file(rows, sources.system_file));
  }
  TRY(apply_environment(rows, sources.environment));
  TRY(apply_overrides(rows, sources.overrides));
  TRY(check_combination(settings));
  return settings;
}

}  // namespace tinyhop::app
