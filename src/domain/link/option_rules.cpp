#include "domain/link/option_rules.hpp"

#include <set>
#include <span>

#include "domain/ascii.hpp"
#include "domain/link/packed_options.hpp"
#include "domain/link/visitor_traits.hpp"
#include "domain/utf8.hpp"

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
  if (values.size() > OptionRules::max_values) return too_many(field, OptionRules::max_values);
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
    if (text.size() > OptionRules::max_parameter_size || !utf8::is_printable(text)) {
      return bad_option(rule + ".query", "must have a name and a value of at most " +
                                             std::to_string(OptionRules::max_parameter_size) +
                                             " bytes each, without control characters");
    }
  }
  if (when.from && when.until && *when.until <= *when.from) {
    return bad_option(rule + ".until", "must be after from");
  }
  return when;
}

Result<void> check_name(const std::string& name, const std::string& field) {
  const auto in_name = [](char c) {
    return ascii::is_alphanumeric(c) || c == '.' || c == '-' || c == '_';
  };
  if (name.size() > OptionRules::max_name_size || !std::ranges::all_of(name, in_name)) {
    return bad_option(field, "must be at most " + std::to_string(OptionRules::max_name_size) +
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

Result<std::vector<Rule<Target>>> checked_rules(std::span<const Rule<std::string>> given,
                                                const OptionRules::TargetCheck& target) {
  if (given.size() > OptionRules::max_rules) return too_many("rules", OptionRules::max_rules);
  std::vector<Rule<Target>> rules;
  for (const auto& rule : given) {
    const std::string field = "rules[" + std::to_string(rules.size()) + ']';
    TRY(check_name(rule.name, field + ".name"));
    Target url = TRY(target(rule.url).in(field + ".url"));
    Conditions when = TRY(checked_conditions(rule.when, field));
    rules.push_back({rule.name, std::move(url), std::move(when)});
  }
  name_the_rest(rules, [](int number) { return "rule-" + std::to_string(number + 1); });
  return rules;
}

Result<std::vector<Variant<Target>>> checked_variants(std::span<const Variant<std::string>> given,
                                                      const OptionRules::TargetCheck& target) {
  if (given.size() > OptionRules::max_variants) {
    return too_many("variants", OptionRules::max_variants);
  }
  std::vector<Variant<Target>> variants;
  for (const auto& variant : given) {
    const std::string field = "variants[" + std::to_string(variants.size()) + ']';
    TRY(check_name(variant.name, field + ".name"));
    if (variant.weight < 0 || variant.weight > Options::max_weight) {
      return bad_option(field + ".weight",
                        "must be from 0 to " + std::to_string(Options::max_weight));
    }
    Target url = TRY(target(variant.url).in(field + ".url"));
    variants.push_back({variant.name, std::move(url), variant.weight});
  }
  if (!given.empty() && std::ranges::all_of(given, [](const auto& v) { return v.weight == 0; })) {
    return bad_option("variants", "must not all have a weight of 0");
  }
  name_the_rest(variants, [](int number) { return std::string{static_cast<char>('a' + number)}; });
  return variants;
}

// A hash names its own cost, so one that a user brings could make each guess take minutes.
Result<std::string> checked_hash(const std::string& hash) {
  constexpr std::string_view ours = "$argon2id$v=19$m=19456,t=2,p=1$";
  constexpr std::size_t longest = 127;
  const auto in_base64 = [](char c) {
    return ascii::is_alphanumeric(c) || c == '+' || c == '/' || c == '$';
  };
  if (hash.starts_with(ours) && hash.size() <= longest &&
      std::ranges::all_of(hash.substr(ours.size()), in_base64)) {
    return hash;
  }
  return bad_option("password_hash", "must be a hash that tinyhop exported");
}

}  // namespace

Result<Options> OptionRules::check(const OptionsPatch& patch, const TargetCheck& target) const {
  Options options{.starts_at = patch.starts_at.value_or(std::nullopt),
                  .max_visits = patch.max_visits.value_or(std::nullopt),
                  .confirm = patch.confirm.value_or(false),
                  .forward_query = patch.forward_query.value_or(false)};
  const std::int64_t status = patch.redirect_status.value_or(Options::usual_status);
  if (std::ranges::count(Options::statuses, status) == 0) {
    return bad_option("redirect_status", "must be 301, 302, 307 or 308");
  }
  options.redirect_status = static_cast<int>(status);
  if (const std::int64_t most = options.max_visits.value_or(1);
      most < 1 || most > Options::most_visits) {
    return bad_option("max_visits", "must be from 1 to " + std::to_string(Options::most_visits));
  }
  if (patch.fallback_url && !patch.fallback_url->empty()) {
    options.fallback = TRY(target(*patch.fallback_url).in("fallback_url"));
  }
  if (patch.rules) options.rules = TRY(checked_rules(*patch.rules, target));
  if (patch.variants) options.variants = TRY(checked_variants(*patch.variants, target));
  if (patch.password && !patch.password->empty()) {
    options.password_hash = TRY(hash(*patch.password));
  } else if (patch.password_hash && !patch.password_hash->empty()) {
    options.password_hash = TRY(checked_hash(*patch.password_hash));
  }
  return options;
}

Result<void> OptionRules::check_together(const Options& options,
                                         std::optional<Instant> expires_at) {
  if (options.starts_at && expires_at && *expires_at <= *options.starts_at) {
    return bad_option("starts_at", "must be before expires_at");
  }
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
  TRY(claim_names(options.variants, "variants"));
  if (PackedOptions(options).bytes().size() <= PackedOptions::max_size) return {};
  return bad_option("rules", "must, with the variants and the fallback, come to at most " +
                                 std::to_string(PackedOptions::max_size / 1024) + " KiB");
}

// Any length will do, even a PIN's, since guesses are limited.
Result<std::string> OptionRules::hash(std::string_view password) const {
  constexpr std::size_t longest = account::Password::max_length;
  if (!utf8::is_printable(password) || utf8::length(password) > longest) {
    return bad_option("password", "must be at most " + std::to_string(longest) +
                                      " characters, none of them a control character");
  }
  Result<std::string> hashed = Error{.fault = Fault::unavailable,
                                     .detail = "too many passwords are being set; try again",
                                     .retry_after = std::chrono::seconds(1)};
  if (++queued_ <= most_queued) {
    turns_.acquire();
    hashed = passwords_.hash(password);
    turns_.release();
  }
  --queued_;
  return hashed;
}

}  // namespace tinyhop::link
