// The layout is by position. A list is a text made of its items. An absent limit or time is 0, and
// any other time is one more than its Unix milliseconds.
//
//   options  starts_at, fallback, status, max_visits, confirm, password hash, forward_query,
//            list of rules, list of variants
//   rule     name, url, lists of devices, systems, languages and countries, parameter, its value,
//            from, until
//   variant  name, url, weight
#include "domain/link/fields/options_format_1.hpp"

#include "domain/link/fields/packed_routing.hpp"

namespace tinyhop::link {
namespace {

std::optional<Instant> take_format_1_time(Unpacker& in) {
  const std::uint64_t number = in.number_below(stored_time_limit);
  if (number == 0) return std::nullopt;
  return Instant(Duration(number - 1));
}

void put_format_1_time(std::string& bytes, std::optional<Instant> time) {
  put_number(bytes, time ? stored_time(*time) + 1 : 0);
}

std::string format_1_rules(const std::vector<Rule<url::Target>>& rules) {
  std::string bytes;
  for (const auto& rule : rules) {
    const Conditions& when = rule.when;
    put_text(bytes, rule.name);
    put_text(bytes, rule.url.url());
    for (const auto* values : {&when.devices, &when.systems, &when.languages, &when.countries}) {
      put_text(bytes, pack_list(*values));
    }
    put_text(bytes, when.parameter);
    put_text(bytes, when.parameter_value);
    put_format_1_time(bytes, when.from);
    put_format_1_time(bytes, when.until);
  }
  return bytes;
}

std::string format_1_variants(const std::vector<Variant<url::Target>>& variants) {
  std::string bytes;
  for (const auto& variant : variants) {
    put_text(bytes, variant.name);
    put_text(bytes, variant.url.url());
    put_number(bytes, variant.weight);
  }
  return bytes;
}

}  // namespace

Options take_options_format_1(Unpacker& in) {
  Options options;
  options.starts_at = take_format_1_time(in);
  if (const std::string_view url = in.text(); !url.empty()) {
    options.fallback = url::Target::trusted(std::string(url));
  }
  options.redirect_status = in.count();
  if (const std::int64_t most = in.count(); most != 0) options.max_visits = most;
  options.confirm = in.number_below(2) == 1;
  if (const std::string_view hash = in.text(); !hash.empty())
    options.password = {std::string(hash)};
  options.forward_query = in.number_below(2) == 1;

  Unpacker rules(in.text());
  while (rules.more()) {
    const RoutingView rule{.name = rules.text(),
                           .url = rules.text(),
                           .devices = rules.text(),
                           .systems = rules.text(),
                           .languages = rules.text(),
                           .countries = rules.text(),
                           .parameter = rules.text(),
                           .parameter_value = rules.text(),
                           .from = take_format_1_time(rules),
                           .until = take_format_1_time(rules)};
    options.rules.push_back(rule.to_rule());
  }
  Unpacker variants(in.text());
  while (variants.more()) {
    const RoutingView variant{.name = variants.text(),
                              .url = variants.text(),
                              .weight = variants.number_below(Options::max_weight + 1)};
    options.variants.push_back(variant.to_variant());
  }
  in.require(!rules.damaged() && !variants.damaged());
  return options;
}

std::optional<std::string> in_format_1(const Options& options) {
  std::string bytes;
  if (options == Options()) return bytes;
  put_format_1_time(bytes, options.starts_at);
  put_text(bytes, options.fallback ? options.fallback->url() : "");
  put_number(bytes, options.redirect_status);
  put_number(bytes, options.max_visits.value_or(0));
  put_number(bytes, options.confirm ? 1 : 0);
  put_text(bytes, options.password ? options.password->text : "");
  put_number(bytes, options.forward_query ? 1 : 0);
  put_text(bytes, format_1_rules(options.rules));
  put_text(bytes, format_1_variants(options.variants));

  // Reading them back shows whether a later option was left out.
  Unpacker written(bytes);
  if (take_options_format_1(written) != options) return std::nullopt;
  return '\1' + bytes;
}

}  // namespace tinyhop::link
