#include "infra/telemetry/span.hpp"

#include <fmt/core.h>

#include <random>

#include "domain/base/ascii.hpp"

namespace tinyhop::telemetry {
namespace {

// Ids must differ, but need not be secret.
std::uint64_t fresh_id() {
  thread_local std::mt19937_64 engine = [] {
    std::random_device device;
    std::seed_seq seed{device(), device(), device(), device()};
    return std::mt19937_64(seed);
  }();
  return std::max<std::uint64_t>(engine(), 1);
}

std::optional<std::uint64_t> lower_case_hex(std::string_view digits) {
  if (std::ranges::any_of(digits, ascii::is_upper)) return std::nullopt;
  return ascii::to_integer<std::uint64_t>(digits, 16);
}

}  // namespace

std::string TraceContext::trace_id() const {
  return exists() ? fmt::format("{:016x}{:016x}", trace[0], trace[1]) : std::string();
}

// VERSION-TRACE-PARENT-FLAGS, of 2, 32, 16 and 2 digits. A later version may add fields.
std::optional<TraceParent> TraceParent::parse(std::string_view header) {
  constexpr std::size_t size = 55;
  if (header.size() < size || header[2] != '-' || header[35] != '-' || header[52] != '-') return {};
  const auto version = lower_case_hex(header.substr(0, 2));
  const auto high = lower_case_hex(header.substr(3, 16));
  const auto low = lower_case_hex(header.substr(19, 16));
  const auto span = lower_case_hex(header.substr(36, 16));
  const auto flags = lower_case_hex(header.substr(53, 2));
  if (!version || !high || !low || !span || !flags) return {};
  if (*version == 0xff || (*high | *low) == 0 || *span == 0) return {};
  if (header.size() > size && (*version == 0 || header[size] != '-')) return {};
  return TraceParent{{{*high, *low}, *span}, (*flags & 1) != 0};
}

TraceContext Tracer::begin(const std::optional<TraceParent>& parent) {
  // W3C makes the last seven bytes of an id random, so all who share a ratio sample the same
  // traces.
  const std::uint64_t low = parent ? parent->context.trace[1] : fresh_id();
  const bool in_ratio = static_cast<double>(low << 8 >> 11) < sampler_.ratio * 0x1p53;
  const bool sampled = parent && sampler_.follows_parent ? parent->sampled : in_ratio;
  if (!sampled) return parent ? parent->context : TraceContext();
  return {{parent ? parent->context.trace[0] : fresh_id(), low}, fresh_id(), this};
}

void Span::open(std::string_view name, SpanKind kind) {
  const TraceContext outer = TraceScope::current();
  open_ = std::make_unique<Open>(FinishedSpan{.context = {outer.trace, fresh_id(), outer.tracer},
                                              .parent = outer.span,
                                              .name = std::string(name),
                                              .kind = kind,
                                              .start = moment()});
}

void Span::close() {
  FinishedSpan& span = open_->span;
  span.end = moment();
  span.failed |= std::uncaught_exceptions() > open_->exceptions;
  Tracer& tracer = *span.context.tracer;
  tracer.finished().push(std::move(span));
}

}  // namespace tinyhop::telemetry
