#include "infra/text/one_line.hpp"

#include "domain/base/utf8.hpp"

namespace tinyhop::text {

std::string one_line(std::string_view text, std::size_t max_size) {
  std::string line;
  for (std::string_view rest = text; const auto c = utf8::take(rest); text = rest) {
    const std::string_view bytes = text.substr(0, text.size() - rest.size());
    if (line.size() + bytes.size() > max_size) break;
    if (*c != ' ' && !utf8::is_control(*c)) {
      line += bytes;
    } else if (!line.empty() && line.back() != ' ') {
      line += ' ';
    }
  }
  if (line.ends_with(' ')) line.pop_back();
  return line;
}

}  // namespace tinyhop::text
