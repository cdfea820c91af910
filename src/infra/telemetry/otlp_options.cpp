#include "infra/telemetry/otlp_options.hpp"

#include <charconv>
#include <cstdlib>

#include "domain/base/ascii.hpp"
#include "domain/base/percent.hpp"
#include "domain/base/utf8.hpp"

namespace tinyhop::telemetry {
namespace {

// A variable or a setting. As in every OpenTelemetry SDK, an empty one counts as unset.
struct Variable {
  static Variable named(std::string name) {
    const char* value = secure_getenv(name.c_str());
    return {std::move(name), std::string(ascii::trim(value == nullptr ? "" : value))};
  }

  [[nodiscard]] Variable or_else(const Variable& other) const {
    return text.empty() ? other : *this;
  }

  [[nodiscard]] Error must_be(const std::string& what) const {
    return {Fault::invalid, "must be " + what, name};
  }

  [[nodiscard]] Result<int> number_or(int fallback) const {
    if (text.empty()) return fallback;
    const auto number = ascii::to_integer<int>(text);
    if (!number || *number < 1) return must_be("a whole number above 0");
    return *number;
  }

  [[nodiscard]] Result<outbound::Headers> pairs() const {
    outbound::Headers pairs;
    for (const std::string& item : ascii::split(text, ',')) {
      std::string_view rest = item;
      const std::string_view key = ascii::trim(ascii::take_until(rest, '='));
      std::string value = percent::decode(ascii::trim(rest));
      if (key.empty() || !item.contains('=') || !utf8::is_printable(std::string(key) + value)) {
        return must_be("a list of name=value, in printable text");
      }
      pairs.emplace_back(key, std::move(value));
    }
    return pairs;
  }

  std::string name;
  std::string text;
};

// `signal` is TRACES or METRICS.
Result<OtlpOptions::Signal> read_signal(const std::string& signal, const Variable& interval,
                                        int default_interval,
                                        const OtlpOptions::Defaults& defaults) {
  const std::string prefix = "OTEL_EXPORTER_OTLP_";
  const auto option = [&](const std::string& name) {
    return Variable::named(prefix + signal + '_' + name).or_else(Variable::named(prefix + name));
  };
  Variable url = option("ENDPOINT").or_else({"telemetry.otlp_endpoint", defaults.endpoint});
  const Variable exporter = Variable::named("OTEL_" + signal + "_EXPORTER");
  if (url.text.empty() || exporter.text == "none") return OtlpOptions::Signal();

  if (!exporter.text.empty() && exporter.text != "otlp") return exporter.must_be("otlp or none");
  if (const Variable protocol = option("PROTOCOL");
      !protocol.text.empty() && protocol.text != "http/protobuf") {
    return protocol.must_be("http/protobuf, which a collector takes on port 4318");
  }
  if (!url.text.starts_with("http://") && !url.text.starts_with("https://")) {
    return url.must_be("an http or https URL");
  }
  if (!url.name.starts_with(prefix + signal)) {
    url.text += (url.text.ends_with('/') ? "v1/" : "/v1/") + ascii::lower(signal);
  }

  OtlpOptions::Signal read{.url = url.text};
  read.headers =
      TRY(option("HEADERS").or_else({"telemetry.otlp_headers", defaults.headers}).pairs());
  read.timeout = Duration(TRY(option("TIMEOUT").number_or(10'000)));
  read.interval = Duration(TRY(interval.number_or(default_interval)));
  return read;
}

Result<Sampler> read_sampler(double default_ratio) {
  const Variable sampler = Variable::named("OTEL_TRACES_SAMPLER");
  if (sampler.text.empty()) return Sampler{default_ratio};

  std::string_view rule = sampler.text;
  Sampler read{.ratio = 1, .follows_parent = rule.starts_with("parentbased_")};
  if (read.follows_parent) ascii::take_until(rule, '_');
  if (rule == "always_off") {
    read.ratio = 0;
  } else if (rule == "traceidratio") {
    const Variable ratio = Variable::named("OTEL_TRACES_SAMPLER_ARG");
    const char* end = ratio.text.data() + ratio.text.size();
    if (std::from_chars(ratio.text.data(), end, read.ratio).ptr != end ||
        !(read.ratio >= 0 && read.ratio <= 1)) {
      return ratio.must_be("a number from 0 to 1");
    }
  } else if (rule != "always_on") {
    return sampler.must_be("always_on, always_off or traceidratio, or one after parentbased_");
  }
  return read;
}

}  // namespace

Result<OtlpOptions> OtlpOptions::from_environment(const Defaults& defaults) {
  OtlpOptions options{.resource = defaults.resource};
  if (ascii::lower(Variable::named("OTEL_SDK_DISABLED").text) == "true") return options;

  options.traces =
      TRY(read_signal("TRACES", Variable::named("OTEL_BSP_SCHEDULE_DELAY"), 1000, defaults));
  options.metrics =
      TRY(read_signal("METRICS", Variable::named("OTEL_METRIC_EXPORT_INTERVAL"), 60'000, defaults));
  if (options.traces.url.empty() && options.metrics.url.empty()) return options;

  options.sampler = TRY(read_sampler(defaults.ratio));
  options.max_queued_spans = TRY(Variable::named("OTEL_BSP_MAX_QUEUE_SIZE").number_or(16'384));
  const auto attributes = TRY(Variable::named("OTEL_RESOURCE_ATTRIBUTES").pairs());
  for (const auto& [name, value] : attributes) options.resource[name] = value;
  if (const Variable service = Variable::named("OTEL_SERVICE_NAME"); !service.text.empty()) {
    if (!utf8::is_printable(service.text)) return service.must_be("printable text");
    options.resource["service.name"] = service.text;
  }
  return options;
}

}  // namespace tinyhop::telemetry
