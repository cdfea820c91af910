#include "domain/visit/record/visitor_facts.hpp"

#include <algorithm>

#include "domain/base/ascii.hpp"
#include "domain/link/visitor_traits.hpp"
#include "domain/url/url_parts.hpp"

namespace tinyhop::visit {
namespace {

std::string_view plain_name_or_other(std::string_view text) {
  const bool is_plain = !text.empty() && std::ranges::all_of(text, [](char c) {
    return ascii::is_alphanumeric(c) || c == '.' || c == '-' || c == '_';
  });
  return is_plain ? text : link::other_value;
}

}  // namespace

std::string_view referrer_of(const VisitorFacts& facts, const Agent& /*agent*/) {
  if (facts.referrer.empty()) return {};
  const auto parts = url::UrlParts::of(facts.referrer);
  if (parts.has_user_info) return link::other_value;
  std::string_view host = parts.host;
  if (ascii::equal_ignoring_case(host.substr(0, 4), "www.")) host.remove_prefix(4);
  if (host.ends_with('.')) host.remove_suffix(1);
  return plain_name_or_other(host);
}

// Browsers list the preferred language first. Its region is dropped.
std::string_view language_of(const VisitorFacts& facts, const Agent& /*agent*/) {
  const std::string_view list = facts.accept_language;
  const std::string_view language(list.begin(), std::ranges::find_if_not(list, ascii::is_letter));
  return language.size() == 2 || language.size() == 3 ? language : std::string_view();
}

std::string_view variant_of(const VisitorFacts& facts, const Agent& /*agent*/) {
  return facts.variant.empty() ? facts.variant : plain_name_or_other(facts.variant);
}

}  // namespace tinyhop::visit
