// The layout is by position. A list is a text made of its items. An absent limit or time is 0, and
// any other time is one more than its Unix milliseconds.
//
//   options  starts_at, fallback, status, max_visits, confirm, password hash, forward_query,
//            list of rules, list of variants
//   rule     name, url, lists of devices, systems, languages and countries, parameter, its value,
//            from, until
//   variant  name, url, weight
#include "domain/link/options_format_1.hpp"

#include "domain/link/packed_routing.hpp"

namespace tinyhop::link {
namespace {

std::optional<Instant> take_format_1_time(Unpacker& in) {
  const std::uint64_t number = in.number_below(stored_time_limit);
  if (number == 0) return std::nullopt;
  return Instant(Duration(number - 1));
}

}  // namespace

Options take_options_format_1(Unpacker& in) {
  Options options;
  options.starts_at = take_format_1_time(in);
  if (const std::string_view url = in.text(); !url.empty()) {
    options.fallback = Target::trusted(std::string(url));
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

}  // namespace tinyhop::link
