// The layout, in the numbers and texts of packing.hpp. A list is a text made of its items,
// and an absent time or limit is 0.
//
//   options  version, starts_at, fallback, status, max_visits, confirm, password hash,
//            forward_query, list of rules, list of variants
//   rule     name, url, lists of devices, systems, languages and countries, parameter, its value,
//            from, until
//   variant  name, url, weight
#include "domain/link/packed_options.hpp"

#include <functional>

#include "domain/ascii.hpp"
#include "domain/link/query.hpp"
#include "domain/packing.hpp"

namespace tinyhop::link {
namespace {

constexpr std::uint64_t options_version = 1;

struct RuleView {
  Destination destination;
  std::string_view devices;
  std::string_view systems;
  std::string_view languages;
  std::string_view countries;
  std::string_view parameter;
  std::string_view parameter_value;
  std::optional<Instant> from;
  std::optional<Instant> until;
};

struct VariantView {
  Destination destination;
  std::uint64_t weight;
};

void put_time(std::string& bytes, std::optional<Instant> time) {
  put_number(bytes, time ? std::max(*time, Instant()).time_since_epoch().count() + 1 : 0);
}

std::optional<Instant> take_time(Unpacker& in) {
  const std::uint64_t number = in.number_below(std::uint64_t{1} << 50);
  if (number == 0) return std::nullopt;
  return Instant(Duration(number - 1));
}

void put_list(std::string& bytes, const auto& items, auto put_item) {
  std::string list;
  for (const auto& item : items) put_item(list, item);
  put_text(bytes, list);
}

Destination take_destination(Unpacker& in) {
  const std::string_view name = in.text();
  return {in.text(), name};
}

void put_rule(std::string& bytes, const Rule<Target>& rule) {
  const Conditions& when = rule.when;
  put_text(bytes, rule.name);
  put_text(bytes, rule.url.url());
  for (const auto* values : {&when.devices, &when.systems, &when.languages, &when.countries}) {
    put_list(bytes, *values, put_text);
  }
  put_text(bytes, when.parameter);
  put_text(bytes, when.parameter_value);
  put_time(bytes, when.from);
  put_time(bytes, when.until);
}

RuleView take_rule(Unpacker& in) {
  return {.destination = take_destination(in),
          .devices = in.text(),
          .systems = in.text(),
          .languages = in.text(),
          .countries = in.text(),
          .parameter = in.text(),
          .parameter_value = in.text(),
          .from = take_time(in),
          .until = take_time(in)};
}

void put_variant(std::string& bytes, const Variant<Target>& variant) {
  put_text(bytes, variant.name);
  put_text(bytes, variant.url.url());
  put_number(bytes, variant.weight);
}

VariantView take_variant(Unpacker& in) {
  return {take_destination(in), in.number_below(Options::max_weight + 1)};
}

std::string pack_options(const Options& options) {
  std::string bytes;
  if (options == Options()) return bytes;
  put_number(bytes, options_version);
  put_time(bytes, options.starts_at);
  put_text(bytes, options.fallback ? options.fallback->url() : "");
  put_number(bytes, options.redirect_status);
  put_number(bytes, options.max_visits.value_or(0));
  put_number(bytes, options.confirm ? 1 : 0);
  put_text(bytes, options.password_hash);
  put_number(bytes, options.forward_query ? 1 : 0);
  put_list(bytes, options.rules, put_rule);
  put_list(bytes, options.variants, put_variant);
  return bytes;
}

Terms take_terms(Unpacker& in) {
  in.require(in.count() == options_version);
  Terms terms{.starts_at = take_time(in),
              .fallback = in.text(),
              .redirect_status = static_cast<int>(in.number_below(1000)),
              .max_visits = in.count(),
              .confirm = in.number_below(2) == 1,
              .password_hash = in.text(),
              .forward_query = in.number_below(2) == 1,
              .packed_rules = in.text(),
              .packed_variants = in.text()};
  if (terms.max_visits == 0) terms.max_visits.reset();
  return terms;
}

// Whether every item of the list can be read, and has a target.
bool is_sound_list(std::string_view list, auto take_item) {
  Unpacker in(list);
  while (in.more()) in.require(!take_item(in).destination.url.empty());
  return !in.damaged();
}

std::vector<std::string> values_of(std::string_view list) {
  std::vector<std::string> values;
  for (Unpacker in(list); in.more();) values.emplace_back(in.text());
  return values;
}

Target target_of(std::string_view url) {
  return Target::trusted(std::string(url));
}

bool allows(std::string_view list, auto fits) {
  for (Unpacker in(list); in.more();) {
    if (fits(in.text())) return true;
  }
  return list.empty();
}

// Only the language that the visitor prefers counts. `de` takes `de-AT`; `de-at` does not take
// `de`.
bool prefers(std::string_view accept_language, std::string_view tag) {
  if (!ascii::equal_ignoring_case(accept_language.substr(0, tag.size()), tag)) return false;
  return accept_language.size() == tag.size() ||
         !ascii::is_alphanumeric(accept_language[tag.size()]);
}

bool meets(const Visitor& visitor, const RuleView& rule) {
  const auto is = [](std::string_view value) { return std::bind_front(std::equal_to(), value); };
  return allows(rule.devices, is(visitor.device)) && allows(rule.systems, is(visitor.system)) &&
         allows(rule.countries, is(visitor.country)) &&
         allows(rule.languages, std::bind_front(prefers, visitor.accept_language)) &&
         (!rule.from || *rule.from <= visitor.at) && (!rule.until || visitor.at < *rule.until) &&
         (rule.parameter.empty() ||
          has_parameter(visitor.query, rule.parameter, rule.parameter_value));
}

}  // namespace

Destination Terms::destination_for(const Visitor& visitor, const Target& main) const {
  for (Unpacker in(packed_rules); in.more();) {
    if (const RuleView rule = take_rule(in); meets(visitor, rule)) return rule.destination;
  }
  std::uint64_t total = 0;
  for (Unpacker in(packed_variants); in.more();) total += take_variant(in).weight;
  std::uint64_t point = total * visitor.lot >> 32;
  for (Unpacker in(packed_variants); in.more();) {
    const VariantView variant = take_variant(in);
    if (point < variant.weight) return variant.destination;
    point -= variant.weight;
  }
  return {main.url(), packed_rules.empty() ? "" : default_variant};
}

PackedOptions::PackedOptions(const Options& options) : PackedOptions(pack_options(options)) {}

PackedOptions::PackedOptions(std::string bytes) {
  bytes.shrink_to_fit();
  if (!bytes.empty()) bytes_ = std::make_unique<const std::string>(std::move(bytes));
}

Result<PackedOptions> PackedOptions::from_bytes(std::string_view bytes) {
  if (bytes.empty()) return PackedOptions();
  Unpacker in(bytes);
  const Terms terms = take_terms(in);
  if (in.damaged() || in.more() || !is_sound_list(terms.packed_rules, take_rule) ||
      !is_sound_list(terms.packed_variants, take_variant)) {
    return Error{Fault::internal, "a link's options are damaged, or from a later version"};
  }
  return PackedOptions(std::string(bytes));
}

Terms PackedOptions::terms() const {
  if (is_plain()) return {};
  Unpacker in(*bytes_);
  return take_terms(in);
}

Options PackedOptions::unpack() const {
  const Terms read = terms();
  Options options{.starts_at = read.starts_at,
                  .redirect_status = read.redirect_status,
                  .max_visits = read.max_visits,
                  .confirm = read.confirm,
                  .password_hash = std::string(read.password_hash),
                  .forward_query = read.forward_query};
  if (!read.fallback.empty()) options.fallback = target_of(read.fallback);
  for (Unpacker in(read.packed_rules); in.more();) {
    const RuleView rule = take_rule(in);
    options.rules.push_back(
        {std::string(rule.destination.variant),
         target_of(rule.destination.url),
         {values_of(rule.devices), values_of(rule.systems), values_of(rule.languages),
          values_of(rule.countries), std::string(rule.parameter), std::string(rule.parameter_value),
          rule.from, rule.until}});
  }
  for (Unpacker in(read.packed_variants); in.more();) {
    const auto [destination, weight] = take_variant(in);
    options.variants.push_back({std::string(destination.variant), target_of(destination.url),
                                static_cast<std::int64_t>(weight)});
  }
  return options;
}

}  // namespace tinyhop::link
