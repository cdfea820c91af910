#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "domain/link/visitor_traits.hpp"
#include "domain/visit/record/interning.hpp"
#include "domain/visit/record/visit_sink.hpp"
#include "domain/visit/record/visitor_facts.hpp"

namespace tinyhop::visit {

using link::CountryCode;

// Safe from any thread.
class Countries {
 public:
  virtual ~Countries() = default;

  [[nodiscard]] virtual std::optional<CountryCode> locate(const IpAddress& address) const = 0;

  // Changes whenever earlier answers may no longer hold.
  [[nodiscard]] virtual std::uint64_t edition() const { return 0; }
};

// Tells a visitor's agent and country, and remembers them. For one thread at a time.
class VisitorLookup {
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
class VisitorClassifier {
 public:
  // `countries` may be null.
  explicit VisitorClassifier(const Countries* countries) : countries_(countries) {}

  // A value for each row of the table of dimensions, followed by `Batch::value_end`; nothing at all
  // for a bot. Valid until the next call.
  std::string_view profile_of(const Hit& hit);

 private:
  std::string_view work_out_profile(const VisitorFacts& facts, const Agent& agent);

  const Countries* countries_;
  VisitorLookup lookup_;
  Memo<std::uint32_t> visitors_;  // Numbers in `profiles_`.
  Dictionary profiles_;
  std::string profile_;  // The one being worked out.
};

}  // namespace tinyhop::visit
