#include "domain/visit/profiler.hpp"

#include "domain/ascii.hpp"
#include "domain/link/url_parts.hpp"
#include "domain/visit/dimension.hpp"

namespace tinyhop::visit {
namespace {

constexpr std::size_t longest_value = 100;

bool is_plain_name(std::string_view text) {
  return !text.empty() && text.size() <= longest_value && std::ranges::all_of(text, [](char c) {
    return ascii::is_alphanumeric(c) || c == '.' || c == '-' || c == '_';
  });
}

}  // namespace

const Agent& Recognizer::agent_of(const Hit& hit) {
  return agents_.recall(Fingerprint().add(hit.user_agent),
                        [&] { return classify_agent(hit.user_agent); });
}

std::optional<CountryCode> Recognizer::country_of(const Hit& hit, const Countries* countries) {
  const std::optional<CountryCode> given = link::country_code_of(hit.country);
  if (given || countries == nullptr) return given;
  const std::string_view address(reinterpret_cast<const char*>(hit.address.bytes.data()),
                                 hit.address.bytes.size());
  return places_.recall(Fingerprint().add(address), [&] { return countries->locate(hit.address); });
}

std::string_view Profiler::profile_of(const Hit& hit) {
  if (hit.is_probe) return {};
  const std::optional<CountryCode> code = recognizer_.country_of(hit, countries_);
  const auto country = code ? std::string_view(code->data(), code->size()) : std::string_view();
  if (profiles_.size() == Memo<std::uint32_t>::capacity) {
    visitors_.clear();
    profiles_.clear();
  }
  Fingerprint visitor;
  visitor.add(hit.user_agent).add(hit.referrer).add(hit.accept_language).add(country);
  visitor.add(hit.variant).add(hit.from_qr ? 1 : 0);
  return profiles_[visitors_.recall(
      visitor, [&] { return profiles_.number_of(work_out_profile(hit, country)); })];
}

std::string_view Profiler::work_out_profile(const Hit& hit, std::string_view country) {
  const Agent& agent = recognizer_.agent_of(hit);
  if (agent.is_bot) return {};

  profile_.clear();
  add_referrer(hit.referrer);
  add_language(hit.accept_language);
  add(agent.browser);
  add(agent.system);
  add(country);
  add(agent.device);
  add(hit.from_qr ? "qr" : "link");
  add(hit.variant.empty() || is_plain_name(hit.variant) ? hit.variant : other_value);
  return profile_;
}

void Profiler::add(std::string_view value) {
  profile_.append(value).push_back(value_end);
}

void Profiler::add_lowered(std::string_view value) {
  for (const char c : value) profile_.push_back(ascii::lower(c));
  profile_.push_back(value_end);
}

void Profiler::add_referrer(std::string_view url) {
  if (url.empty()) return add({});
  const auto parts = link::UrlParts::of(url);
  std::string_view host = parts.has_user_info ? other_value : parts.host;
  if (ascii::equal_ignoring_case(host.substr(0, 4), "www.")) host.remove_prefix(4);
  if (host.ends_with('.')) host.remove_suffix(1);
  add_lowered(is_plain_name(host) ? host : other_value);
}

// Browsers list the preferred language first. Its region is dropped.
void Profiler::add_language(std::string_view accept_language) {
  const auto end = std::ranges::find_if_not(accept_language, ascii::is_letter);
  const std::string_view language(accept_language.begin(), end);
  add_lowered(language.size() == 2 || language.size() == 3 ? language : std::string_view());
}

}  // namespace tinyhop::visit
