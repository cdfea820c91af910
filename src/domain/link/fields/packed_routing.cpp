#include "domain/link/fields/packed_routing.hpp"

#include <algorithm>

#include "domain/base/tagged.hpp"

namespace tinyhop::link {
namespace {

enum class RoutingTag : std::uint32_t {
  name = 1,
  url = 2,
  weight = 3,
  devices = 4,
  systems = 5,
  languages = 6,
  countries = 7,
  parameter = 8,
  parameter_value = 9,
  from = 10,
  until = 11,
};

// Leaves out what is empty.
class RoutingWriter {
 public:
  RoutingWriter(std::string_view name, const url::Target& url) {
    put(RoutingTag::name, name);
    put(RoutingTag::url, url.url());
  }

  void put(RoutingTag tag, std::uint64_t number) { tagged::put(bytes_, essential(tag), number); }

  void put(RoutingTag tag, std::string_view text) {
    if (!text.empty()) tagged::put(bytes_, essential(tag), text);
  }

  void put_time(RoutingTag tag, std::optional<Instant> time) {
    if (time) put(tag, stored_time(*time));
  }

  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  static tagged::Tag essential(RoutingTag tag) {
    return {static_cast<std::uint32_t>(tag), tagged::IfUnknown::refuse};
  }

  std::string bytes_;
};

}  // namespace

RoutingView RoutingView::take(Unpacker& list) {
  RoutingView view;
  tagged::Reader in(list.text());
  const auto time = [&] { return Instant(Duration(in.number_below(stored_time_limit))); };
  while (in.next()) {
    switch (static_cast<RoutingTag>(in.tag())) {
      case RoutingTag::name: view.name = in.text(); break;
      case RoutingTag::url: view.url = in.text(); break;
      case RoutingTag::weight: view.weight = in.number_below(Options::max_weight + 1); break;
      case RoutingTag::devices: view.devices = in.text(); break;
      case RoutingTag::systems: view.systems = in.text(); break;
      case RoutingTag::languages: view.languages = in.text(); break;
      case RoutingTag::countries: view.countries = in.text(); break;
      case RoutingTag::parameter: view.parameter = in.text(); break;
      case RoutingTag::parameter_value: view.parameter_value = in.text(); break;
      case RoutingTag::from: view.from = time(); break;
      case RoutingTag::until: view.until = time(); break;
      default: in.require(false);
    }
  }
  list.require(!in.damaged());
  return view;
}

Rule<url::Target> RoutingView::to_rule() const {
  return {
      std::string(name),
      url::Target::trusted(std::string(url)),
      {unpack_texts(devices), unpack_texts(systems), unpack_texts(languages),
       unpack_texts(countries), std::string(parameter), std::string(parameter_value), from, until}};
}

Variant<url::Target> RoutingView::to_variant() const {
  return {std::string(name), url::Target::trusted(std::string(url)),
          static_cast<std::int64_t>(weight)};
}

std::string pack_list(const std::vector<std::string>& texts) {
  std::string list;
  for (const std::string& text : texts) put_text(list, text);
  return list;
}

std::string pack_list(const std::vector<Rule<url::Target>>& rules) {
  std::string list;
  for (const auto& [name, url, when] : rules) {
    RoutingWriter rule(name, url);
    rule.put(RoutingTag::devices, pack_list(when.devices));
    rule.put(RoutingTag::systems, pack_list(when.systems));
    rule.put(RoutingTag::languages, pack_list(when.languages));
    rule.put(RoutingTag::countries, pack_list(when.countries));
    rule.put(RoutingTag::parameter, when.parameter);
    rule.put(RoutingTag::parameter_value, when.parameter_value);
    rule.put_time(RoutingTag::from, when.from);
    rule.put_time(RoutingTag::until, when.until);
    put_text(list, rule.bytes());
  }
  return list;
}

std::string pack_list(const std::vector<Variant<url::Target>>& variants) {
  std::string list;
  for (const auto& [name, url, weight] : variants) {
    RoutingWriter variant(name, url);
    variant.put(RoutingTag::weight, weight);
    put_text(list, variant.bytes());
  }
  return list;
}

std::vector<std::string> unpack_texts(std::string_view list) {
  std::vector<std::string> texts;
  for (Unpacker in(list); in.more();) texts.emplace_back(in.text());
  return texts;
}

std::uint64_t stored_time(Instant time) {
  return std::max(time, Instant()).time_since_epoch().count();
}

}  // namespace tinyhop::link
