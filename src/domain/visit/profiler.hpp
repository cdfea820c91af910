#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "domain/link/visitor_traits.hpp"
#include "domain/visit/agent.hpp"
#include "domain/visit/interning.hpp"
#include "domain/visit/visit_sink.hpp"

namespace tinyhop::visit {

using link::CountryCode;

// Safe from any thread.
class Countries {
 public:
  virtual ~Countries() = default;

  [[nodiscard]] virtual std::optional<CountryCode> locate(const IpAddress& address) const = 0;
};

// Tells a visitor's agent and country, and remembers them. For one thread at a time.
class Recognizer {
 public:
  // Valid until the next call.
  const Agent& agent_of(const Hit& hit);

  // `countries` may be null, and must be the same each time.
  std::optional<CountryCode> country_of(const Hit& hit, const Countries* countries);

 private:
  Memo<Agent> agents_;
  Memo<std::optional<CountryCode>> places_;
};

// Reduces a hit to all that is kept of a visitor. For one thread at a time.
class Profiler {
 public:
  static constexpr char value_end = '\t';

  // `countries` may be null.
  explicit Profiler(const Countries* countries) : countries_(countries) {}

  // A value for each dimension, in printable ASCII and followed by `value_end`; nothing at all for
  // a bot. Valid until the next call.
  std::string_view profile_of(const Hit& hit);

 private:
  std::string_view work_out_profile(const Hit& hit, std::string_view country);
  void add(std::string_view value);
  void add_referrer(std::string_view url);
  void add_language(std::string_view accept_language);
  void add_lowered(std::string_view value);

  const Countries* countries_;
  Recognizer recognizer_;
  Memo<std::uint32_t> visitors_;  // Numbers in `profiles_`.
  Dictionary profiles_;
  std::string profile_;  // The one being worked out.
};

}  // namespace tinyhop::visit
