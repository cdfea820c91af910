#include "infra/http/yourls/yourls_inputs.hpp"

#include "domain/base/ascii.hpp"
#include "domain/link/fields/field_checks.hpp"
#include "domain/url/code.hpp"
#include "infra/text/one_line.hpp"

namespace tinyhop::http::yourls {
namespace {

// As in PHP, a tag that is never closed runs to the end, and `a < b` has no tag.
std::string without_html_tags(std::string_view html) {
  std::string text;
  while (html.contains('<')) {
    text += ascii::take_until(html, '<');
    if (html.find_first_of(" \t\r\n") == 0) {
      text += '<';
    } else {
      ascii::take_until(html, '>');
    }
  }
  return text.append(html);
}

}  // namespace

std::optional<std::string> yourls_keyword(std::string_view given, const url::Unicode& unicode) {
  if (url::Code::parse(given, unicode)) return std::string(given);
  std::string cleaned = url::cleaned_code(given, unicode);
  return cleaned.empty() ? std::nullopt : std::optional(std::move(cleaned));
}

std::string yourls_title(std::string_view given) {
  return text::one_line(without_html_tags(given), link::max_title_size);
}

}  // namespace tinyhop::http::yourls
