#include "domain/link/fields/routing_checks.hpp"

#include <set>
#include <span>

#include "domain/base/ascii.hpp"
#include "domain/base/utf8.hpp"
#include "domain/link/locale_codes.hpp"
#include "domain/link/visitor_traits.hpp"

namespace tinyhop::link {
namespace {

Error bad_option(std::string field, std::string detail) {
  return {Fault::invalid, std::move(detail), std::move(field)};
}

Error too_many(std::string field, std::size_t most) {
  return bad_option(std::move(field), "must be at most " + std::to_string(most));
}

Result<std::string> one_of(std::span<const std::string_view> names, std::string_view given) {
  for (const std::string_view name : names) {
    if (ascii::equal_ignoring_case(name, given)) return std::string(name);
  }
  return Error{Fault::invalid, "must be among " + ascii::join(names, ", ")};
}

Result<std::string> language_tag(std::string_view given) {
  constexpr std::size_t longest = 35;
  const auto in_tag = [](char c) { return ascii::is_alphanumeric(c) || c == '-'; };
  const std::string_view language = given.substr(0, given.find('-'));
  if (language.size() < 2 || language.size() > 3 || given.size() > longest ||
      given.ends_with('-') || !std::ranges::all_of(language, ascii::is_letter) ||
      !std::ranges::all_of(given, in_tag)) {
    return Error{Fault::invalid, "must be language tags, such as de or pt-BR"};
  }
  return ascii::lower(given);
}

Result<std::string> country_code(std::string_view given) {
  const std::optional<CountryCode> code = country_code_of(given);
  if (!code) return Error{Fault::invalid, "must be two-letter country codes, such as DE"};
  if (*code == CountryCode{'U', 'K'}) {
    return Error{Fault::invalid, "must have GB for the United Kingdom, not UK"};
  }
  return std::string(code->begin(), code->end());
}

Result<void> normalise(std::vector<std::string>& values, const std::string& field, auto parse) {
  if (values.size() > max_condition_values) return too_many(field, max_condition_values);
  for (std::string& value : values) value = TRY(parse(ascii::trim(value)).in(field));
  return {};
}

Result<Conditions> checked_conditions(Conditions when, const std::string& rule) {
  if (when == Conditions()) return bad_option(rule, "must have at least one condition");
  TRY(normalise(when.devices, rule + ".devices", std::bind_front(one_of, device_names)));
  TRY(normalise(when.systems, rule + ".systems", std::bind_front(one_of, system_names)));
  TRY(normalise(when.languages, rule + ".languages", language_tag));
  TRY(normalise(when.countries, rule + ".countries", country_code));
  for (const std::string& text : {when.parameter, when.parameter_value}) {
    if (text.size() > max_parameter_size || !utf8::is_printable(text)) {
      return bad_option(rule + ".query", "must have a name and a value of at most " +
                                             std::to_string(max_parameter_size) +
                                             " bytes each, without control characters");
    }
  }
  if (when.from && when.until && *when.until <= *when.from) {
    return bad_option(rule + ".until", "must be after from");
  }
  return when;
}

// A code that names nothing would never match. Earlier versions took such codes, so a link that has
// one can still be edited, and imported.
Result<void> check_codes_exist(const Conditions& when, const std::string& rule,
                               const FieldContext& context) {
  if (!context.now) return {};
  const auto is_new = [&](auto list, const std::string& code) {
    return std::ranges::none_of(context.current_rules, [&](const auto& current) {
      return std::ranges::contains(current.when.*list, code);
    });
  };
  for (const std::string& tag : when.languages) {
    if (!is_language_code(tag.substr(0, tag.find('-'))) && is_new(&Conditions::languages, tag)) {
      return bad_option(rule + ".languages",
                        "must be languages as browsers name them, such as ja for "
                        "Japanese, and " +
                            tag + " is not one");
    }
  }
  for (const std::string& code : when.countries) {
    if (!is_country_code(code) && is_new(&Conditions::countries, code)) {
      return bad_option(rule + ".countries",
                        "must be countries, such as JP for Japan, and " + code + " is not one");
    }
  }
  return {};
}

Result<void> check_name(const std::string& name, const std::string& field) {
  const auto in_name = [](char c) {
    return ascii::is_alphanumeric(c) || c == '.' || c == '-' || c == '_';
  };
  if (name.size() > max_variant_name_size || !std::ranges::all_of(name, in_name)) {
    return bad_option(field, "must be at most " + std::to_string(max_variant_name_size) +
                                 " ASCII letters, digits, dots, hyphens or underscores");
  }
  if (name == default_variant || name == fallback_variant || name == other_value) {
    return bad_option(field, "cannot be \"" + name + "\", which statistics use for other clicks");
  }
  return {};
}

// Gives each item that has no name the first of `nth_name` that is free.
void name_the_rest(auto& items, auto nth_name) {
  std::set<std::string> taken;
  for (const auto& item : items) taken.insert(item.name);
  for (int next = 0; auto& item : items) {
    while (item.name.empty()) {
      if (std::string name = nth_name(next++); !taken.contains(name)) item.name = std::move(name);
    }
  }
}

}  // namespace

Result<FieldValue> check_rules(const FieldInput& input, const FieldContext& context) {
  const auto& given = std::get<std::vector<Rule<std::string>>>(input);
  if (given.size() > max_rules) return too_many("", max_rules);
  std::vector<Rule<url::Target>> rules;
  for (const auto& rule : given) {
    const std::string item = '[' + std::to_string(rules.size()) + ']';
    TRY(check_name(rule.name, item + ".name"));
    url::Target url = TRY(context.check_target(rule.url).in(item + ".url"));
    Conditions when = TRY(checked_conditions(rule.when, item));
    TRY(check_codes_exist(when, item, context));
    rules.push_back({rule.name, std::move(url), std::move(when)});
  }
  name_the_rest(rules, [](int number) { return "rule-" + std::to_string(number + 1); });
  return rules;
}

Result<FieldValue> check_variants(const FieldInput& input, const FieldContext& context) {
  const auto& given = std::get<std::vector<Variant<std::string>>>(input);
  if (given.size() > max_variants) return too_many("", max_variants);
  std::vector<Variant<url::Target>> variants;
  for (const auto& variant : given) {
    const std::string item = '[' + std::to_string(variants.size()) + ']';
    TRY(check_name(variant.name, item + ".name"));
    if (variant.weight < 0 || variant.weight > Options::max_weight) {
      return bad_option(item + ".weight",
                        "must be from 0 to " + std::to_string(Options::max_weight));
    }
    url::Target url = TRY(context.check_target(variant.url).in(item + ".url"));
    variants.push_back({variant.name, std::move(url), variant.weight});
  }
  if (!given.empty() && std::ranges::all_of(given, [](const auto& v) { return v.weight == 0; })) {
    return Error{Fault::invalid, "must not all have a weight of 0"};
  }
  name_the_rest(variants, [](int number) { return std::string{static_cast<char>('a' + number)}; });
  return variants;
}

Result<void> check_names_differ(const Options& options) {
  std::set<std::string_view> names;
  const auto claim_names = [&](const auto& items, const char* field) -> Result<void> {
    for (const auto& item : items) {
      if (names.insert(item.name).second) continue;
      return bad_option(field,
                        "must each have a name of its own, but two are \"" + item.name + '"');
    }
    return {};
  };
  TRY(claim_names(options.rules, "rules"));
  return claim_names(options.variants, "variants");
}

}  // namespace tinyhop::link
