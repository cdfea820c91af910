#include "infra/telemetry/prometheus.hpp"

#include <fmt/core.h>

#include <iterator>

namespace tinyhop::telemetry {
namespace {

std::string underscored(std::string_view dotted) {
  std::string name(dotted);
  std::ranges::replace(name, '.', '_');
  return name;
}

std::string family_name(const Metric& metric) {
  std::string name = underscored(metric.name);
  if (metric.unit == "s") name += "_seconds";
  if (metric.unit == "By") name += "_bytes";
  return metric.kind == Metric::Kind::counter ? name + "_total" : name;
}

std::string_view family_type(Metric::Kind kind) {
  if (kind == Metric::Kind::histogram) return "histogram";
  return kind == Metric::Kind::counter ? "counter" : "gauge";
}

// Such as `a="1",b="2",`, ready for one more.
std::string spell_labels(const Attributes& attributes) {
  std::string labels;
  for (const auto& [name, value] : attributes) {
    const auto* text = std::get_if<std::string>(&value);
    labels.append(underscored(name)).append("=\"");
    for (const char c : text == nullptr ? std::to_string(std::get<std::int64_t>(value)) : *text) {
      if (c == '"' || c == '\\' || c == '\n') labels += '\\';
      labels += c == '\n' ? 'n' : c;
    }
    labels += "\",";
  }
  return labels;
}

void write_point(std::string& text, const std::string& name, const Snapshot::Point& point) {
  const auto out = std::back_inserter(text);
  const std::string labels = spell_labels(point.attributes);
  const std::string braced = labels.empty() ? "" : '{' + labels.substr(0, labels.size() - 1) + '}';
  if (const auto* number = std::get_if<double>(&point.value)) {
    fmt::format_to(out, "{}{} {}\n", name, braced, *number);
    return;
  }
  const auto& [buckets, sum] = std::get<Distribution>(point.value);
  std::uint64_t count = 0;
  for (std::size_t index = 0; index < bucket_bounds.size(); ++index) {
    count += buckets[index];
    fmt::format_to(out, "{}_bucket{{{}le=\"{}\"}} {}\n", name, labels, bucket_bounds[index], count);
  }
  count += buckets.back();
  fmt::format_to(out, "{}_bucket{{{}le=\"+Inf\"}} {}\n", name, labels, count);
  fmt::format_to(out, "{0}_sum{1} {2}\n{0}_count{1} {3}\n", name, braced, sum, count);
}

}  // namespace

std::string scrape_text(const Snapshot& snapshot) {
  std::string text;
  for (const auto& [metric, points] : snapshot.metrics) {
    const std::string name = family_name(metric);
    text += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, metric.help,
                        family_type(metric.kind));
    for (const Snapshot::Point& point : points) write_point(text, name, point);
  }
  return text;
}

}  // namespace tinyhop::telemetry
