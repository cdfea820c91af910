#pragma once

#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "infra/telemetry/instruments.hpp"

namespace tinyhop::telemetry {

// Named as OpenTelemetry would. Each is a constant, next to the code that measures it.
struct Metric {
  enum class Kind {
    counter,
    level,  // An amount that rises and falls, and adds up over instances.
    gauge,
    histogram,
  };

  std::string_view name;
  Kind kind;
  std::string_view unit;  // `s`, `By`, or a note such as `{click}`.
  std::string_view help;

  friend bool operator<(const Metric& a, const Metric& b) { return a.name < b.name; }
};

// The name is a literal. The value never holds a code, a target or an address.
struct Attribute {
  Attribute(std::string_view key, std::string_view text) : name(key), value(std::string(text)) {}
  Attribute(std::string_view key, std::int64_t number) : name(key), value(number) {}

  std::string_view name;
  std::variant<std::string, std::int64_t> value;
};

using Attributes = std::vector<Attribute>;

// Every metric at one time. Whatever has something to tell adds it in a method called `measure`.
struct Snapshot {
  struct Point {
    Attributes attributes;
    std::variant<double, Distribution> value;
  };

  template <class Number>
    requires std::is_arithmetic_v<Number>
  void add(const Metric& metric, Number number, Attributes attributes = {}) {
    metrics[metric].push_back({std::move(attributes), static_cast<double>(number)});
  }

  void add(const Metric& metric, const Distribution& distribution, Attributes attributes = {}) {
    metrics[metric].push_back({std::move(attributes), distribution});
  }

  std::map<Metric, std::vector<Point>> metrics;
};

inline constexpr Metric telemetry_dropped{
    "tinyhop.telemetry.dropped", Metric::Kind::counter, "{item}",
    "Spans and access log lines given up, because their queue was full or the collector failed."};

}  // namespace tinyhop::telemetry
