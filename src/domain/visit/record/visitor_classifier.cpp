#include "domain/visit/record/visitor_classifier.hpp"

#include <array>
#include <bit>

#include "domain/base/ascii.hpp"
#include "domain/visit/record/batch.hpp"
#include "domain/visit/record/dimension.hpp"

namespace tinyhop::visit {
namespace {

constexpr std::size_t longest_value = 100;

Fingerprint fingerprint_of(const VisitorFacts& facts) {
  using Texts = std::array<std::string_view, sizeof(VisitorFacts) / sizeof(std::string_view)>;
  Fingerprint hash;
  for (const std::string_view text : std::bit_cast<Texts>(facts)) hash.add(text);
  return hash;
}

}  // namespace

const Agent& VisitorLookup::agent_of(const Hit& hit) {
  return agents_.recall(Fingerprint().add(hit.user_agent),
                        [&] { return classify_agent(hit.user_agent); });
}

std::optional<CountryCode> VisitorLookup::country_of(const Hit& hit, const Countries* countries) {
  const std::optional<CountryCode> given = link::country_code_of(hit.country);
  if (given || countries == nullptr) return given;
  const std::string_view address(reinterpret_cast<const char*>(hit.address.bytes.data()),
                                 hit.address.bytes.size());
  return places_.recall(Fingerprint().add(address).add(countries->edition()),
                        [&] { return countries->locate(hit.address); });
}

std::string_view VisitorClassifier::profile_of(const Hit& hit) {
  if (hit.is_probe) return {};
  const std::optional<CountryCode> code = lookup_.country_of(hit, countries_);
  const auto country = code ? std::string_view(code->data(), code->size()) : std::string_view();
  if (profiles_.size() == Memo<std::uint32_t>::capacity) {
    visitors_.clear();
    profiles_.clear();
  }
  const VisitorFacts facts{.user_agent = hit.user_agent,
                           .referrer = hit.referrer,
                           .accept_language = hit.accept_language,
                           .country = country,
                           .entry = hit.from_qr ? "qr" : "link",
                           .variant = hit.variant};
  return profiles_[visitors_.recall(fingerprint_of(facts), [&] {
    return profiles_.number_of(work_out_profile(facts, lookup_.agent_of(hit)));
  })];
}

std::string_view VisitorClassifier::work_out_profile(const VisitorFacts& facts,
                                                     const Agent& agent) {
  if (agent.is_bot) return {};
  profile_.clear();
  for (const Dimension& dimension : dimensions) {
    std::string_view value = dimension.source(facts, agent);
    if (value.size() > longest_value || !is_storable(value)) value = other_value;
    if (dimension.letters == Dimension::Letters::lowered) {
      for (const char c : value) profile_.push_back(ascii::lower(c));
    } else {
      profile_.append(value);
    }
    profile_.push_back(Batch::value_end);
  }
  return profile_;
}

}  // namespace tinyhop::visit
