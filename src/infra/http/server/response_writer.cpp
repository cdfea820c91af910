#include "infra/http/server/response_writer.hpp"

#include <algorithm>
#include <array>
#include <ctime>

#include "domain/base/ascii.hpp"

namespace tinyhop::http {
namespace {

constexpr std::size_t max_idle_capacity = std::size_t{256} * 1024;

bool is_for_handlers_to_set(std::string_view name) {
  constexpr std::array<std::string_view, 4> reserved{"Connection", "Content-Length", "Date",
                                                     "Transfer-Encoding"};
  const auto fits = [](char c) { return ascii::is_alphanumeric(c) || c == '-' || c == '_'; };
  const auto is_name = [&](std::string_view own) { return ascii::equal_ignoring_case(name, own); };
  return !name.empty() && std::ranges::all_of(name, fits) &&
         std::ranges::none_of(reserved, is_name);
}

}  // namespace

void ResponseWriter::set_time(std::chrono::sys_seconds now) {
  if (now == time_) return;
  time_ = now;
  const std::time_t seconds = now.time_since_epoch().count();
  std::tm parts{};
  ::gmtime_r(&seconds, &parts);
  std::array<char, 64> line{};
  date_line_.assign(line.data(), std::strftime(line.data(), line.size(),
                                               "Date: %a, %d %b %Y %H:%M:%S GMT\r\n", &parts));
}

void ResponseWriter::write(const Response& response, Framing framing) {
  append_status(response.status);
  for (const auto& [name, value] : response.headers) {
    if (!is_for_handlers_to_set(name)) continue;
    bytes_.append(name).append(": ");
    append_value(value);
    bytes_.append("\r\n");
  }
  if (response.rest) {
    if (!framing.is_http_1_0) bytes_.append("Transfer-Encoding: chunked\r\n");
    end_head(framing);
    if (!framing.omits_body && !response.body.empty()) write_piece(response.body, framing);
    return;
  }
  const bool has_body = response.status != 204 && response.status != 304;
  if (has_body) {
    bytes_.append("Content-Length: ").append(std::to_string(response.body.size())).append("\r\n");
  }
  end_head(framing);
  if (has_body && !framing.omits_body) bytes_.append(response.body);
}

void ResponseWriter::write_redirect(int status, std::string_view location, Framing framing) {
  append_status(status);
  bytes_.append("Location: ");
  append_value(location);
  bytes_.append("\r\nCache-Control: no-store\r\nContent-Length: 0\r\n");
  end_head(framing);
}

void ResponseWriter::write_continue() {
  bytes_.append("HTTP/1.1 100 Continue\r\n\r\n");
}

void ResponseWriter::write_piece(std::string_view piece, Framing framing) {
  if (framing.is_http_1_0) {
    bytes_.append(piece);
    return;
  }
  std::array<char, 16> size{};
  bytes_.append(size.data(), std::to_chars(size.begin(), size.end(), piece.size(), 16).ptr);
  bytes_.append("\r\n").append(piece).append("\r\n");
}

void ResponseWriter::clear() {
  bytes_.clear();
  if (bytes_.capacity() > max_idle_capacity) bytes_.shrink_to_fit();
}

void ResponseWriter::append_status(int status) {
  const auto digit = [&](int place) { return static_cast<char>('0' + status / place % 10); };
  const std::array code{digit(100), digit(10), digit(1), ' '};
  bytes_.append("HTTP/1.1 ").append(code.data(), code.size());
  bytes_.append(reason_of(status)).append("\r\n");
}

// A search for each byte in turn is vectorised, and so beats one pass that tests for all three.
void ResponseWriter::append_value(std::string_view value) {
  const std::size_t start = bytes_.size();
  bytes_.append(value);
  for (const char banned : {'\r', '\n', '\0'}) {
    for (auto at = value.find(banned); at != std::string_view::npos;
         at = value.find(banned, at + 1)) {
      bytes_[start + at] = ' ';
    }
  }
}

void ResponseWriter::end_head(Framing framing) {
  bytes_.append(date_line_);
  if (framing.closes) {
    bytes_.append("Connection: close\r\n");
  } else if (framing.is_http_1_0) {
    bytes_.append("Connection: keep-alive\r\n");
  }
  bytes_.append("\r\n");
}

}  // namespace tinyhop::http
