#include "app/settings/describe.hpp"

#include <toml++/toml.h>

#include <sstream>

#include "app/settings/table.hpp"
#include "domain/base/ascii.hpp"
#include "domain/base/percent.hpp"

namespace tinyhop::app {
namespace {

constexpr std::string_view hidden_mark = "(hidden)";

std::string hide_url_passwords(std::string url) {
  for (auto at = url.find_first_of("?&"); at != std::string::npos;
       at = url.find_first_of("?&", at + 1)) {
    const auto equals = url.find('=', at);
    if (equals == std::string::npos) break;
    if (percent::decode(url.substr(at + 1, equals - at - 1)).ends_with("password")) {
      url.replace(equals + 1, url.find('&', equals) - equals - 1, hidden_mark);
    }
  }
  // Up to the last `@`, so that a password with unescaped delimiters is hidden whole.
  const auto colon = url.find(':', url.find(':') + 1);
  const auto at = url.rfind('@');
  if (at != std::string::npos && colon < at) url.replace(colon + 1, at - colon - 1, hidden_mark);
  return url;
}

// Turns the value of a setting into the TOML that may be shown.
struct ShownValue {
  setting::Secret secret;

  auto operator()(std::integral auto value) const { return value; }

  std::string operator()(const std::string& text) const {
    if (text.empty() || secret == setting::Secret::nothing) return text;
    return secret == setting::Secret::url_password ? hide_url_passwords(text)
                                                   : std::string(hidden_mark);
  }

  toml::array operator()(const setting::List& items) const {
    toml::array array;
    for (const auto& item : items) array.push_back((*this)(item));
    return array;
  }
};

template <class Formatter>
std::string print_settings(Settings settings) {
  toml::table document;
  for (const auto& row : setting::table(settings)) {
    auto key = row.key;
    const auto section_name = ascii::take_until(key, '.');
    auto& section = *document.emplace<toml::table>(section_name).first->second.as_table();
    std::visit([&](const auto& value) { section.insert(key, ShownValue{row.secret}(value)); },
               row.value.get());
  }
  std::ostringstream text;
  text << Formatter(document, toml::format_flags::allow_unicode_strings) << '\n';
  return text.str();
}

std::string wrap_help(std::string_view words) {
  constexpr std::size_t width = 80;
  const std::string margin = "     ";
  std::string text;
  std::string line = margin;
  while (!words.empty()) {
    const auto word = ascii::take_until(words, ' ');
    if (line.size() + 1 + word.size() > width) text += std::exchange(line, margin) + '\n';
    line.append(" ").append(word);
  }
  return text + line + '\n';
}

}  // namespace

std::string settings_help() {
  std::ostringstream text;
  text << "Settings, with their defaults. Give them in a TOML file (--config), in the\n"
          "environment (TINYHOP_SECTION_KEY), or as --set section.key=value.\n\n";
  Settings unused;
  for (const auto& row : setting::table(unused)) {
    text << "  " << row.key << (row.default_text.empty() ? "" : " = ") << row.default_text << '\n'
         << wrap_help(std::string(row.help) + " Takes " + row.value.accepts + ".");
  }
  return text.str();
}

std::string settings_reference() {
  std::ostringstream text;
  text << "| Setting | Default | Meaning | Takes |\n|---|---|---|---|\n";
  Settings unused;
  for (const auto& row : setting::table(unused)) {
    const auto fallback = row.default_text.empty() ? "" : "`" + std::string(row.default_text) + "`";
    text << "| `" << row.key << "` | " << fallback << " | " << row.help << " | "
         << row.value.accepts << " |\n";
  }
  return text.str();
}

std::string settings_as_toml(const Settings& settings) {
  return print_settings<toml::toml_formatter>(settings);
}

std::string settings_as_json(const Settings& settings) {
  return print_settings<toml::json_formatter>(settings);
}

}  // namespace tinyhop::app
