#include "infra/http/routing/multipart.hpp"

#include <string>

#include "domain/base/ascii.hpp"

namespace tinyhop::http {
namespace {

// From a header such as `form-data; name="url"`. Empty if it has none.
std::string_view header_parameter(std::string_view header, std::string_view name) {
  while (!header.empty()) {
    std::string_view value = ascii::take_until(header, ';');
    if (!ascii::equal_ignoring_case(ascii::trim(ascii::take_until(value, '=')), name)) continue;
    value = ascii::trim(value);
    if (!value.starts_with('"')) return value;
    value.remove_prefix(1);
    return ascii::take_until(value, '"');
  }
  return {};
}

std::string_view part_name(std::string_view headers) {
  while (!headers.empty()) {
    std::string_view line = ascii::take_until(headers, '\n');
    if (ascii::equal_ignoring_case(ascii::take_until(line, ':'), "Content-Disposition")) {
      return header_parameter(line, "name");
    }
  }
  return {};
}

}  // namespace

Result<std::vector<std::pair<std::string_view, std::string_view>>> multipart_parts(
    std::string_view content_type, std::string_view body, std::size_t max_parts) {
  constexpr std::size_t longest_boundary = 70;  // By RFC 2046.
  constexpr std::string_view blank_line = "\r\n\r\n";
  const Error malformed{Fault::unreadable, "the body is not a whole multipart form"};
  const std::string_view boundary = header_parameter(content_type, "boundary");
  if (boundary.empty() || boundary.size() > longest_boundary) return malformed;
  const std::string divider = "\r\n--" + std::string(boundary);

  const std::string_view opening = std::string_view(divider).substr(2);
  const std::size_t start = body.find(opening);
  if (start == std::string_view::npos) return malformed;
  body.remove_prefix(start + opening.size());

  std::vector<std::pair<std::string_view, std::string_view>> parts;
  while (!body.starts_with("--")) {
    const std::size_t size = body.find(divider);
    const std::string_view part = body.substr(0, size);
    const std::size_t head_size = part.find(blank_line);
    if (size == std::string_view::npos || head_size == std::string_view::npos) return malformed;
    if (parts.size() == max_parts) {
      return Error{Fault::unreadable, "more than " + std::to_string(max_parts) + " fields"};
    }
    parts.emplace_back(part_name(part.substr(0, head_size)),
                       part.substr(head_size + blank_line.size()));
    body.remove_prefix(size + divider.size());
  }
  return parts;
}

}  // namespace tinyhop::http
