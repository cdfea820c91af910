#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "infra/http/message.hpp"

namespace tinyhop::http {

// What a response has to reflect of its request and its connection.
struct Framing {
  bool omits_body = false;
  bool closes = false;
  bool is_http_1_0 = false;  // Such a client assumes a close unless told otherwise.
};

// Puts responses on the wire's terms, one after another in a buffer. Nothing in a `Response` can
// add a line or change the framing: line breaks in a value become spaces, and a header is left out
// if its name is invalid or one of the server's own.
class ResponseWriter {
 public:
  // Formats the `Date` header again only when the second has changed.
  void set_time(std::chrono::sys_seconds now);

  void write(const Response& response, Framing framing);
  void write_redirect(int status, std::string_view location, Framing framing);
  void write_continue();

  // The next piece of a response that has a `rest`; an empty one ends it. HTTP/1.0 has no chunks,
  // so there the caller must close the connection.
  void write_piece(std::string_view piece, Framing framing);

  [[nodiscard]] std::string_view bytes() const { return bytes_; }

  // Keeps the memory for the next responses, unless a large one has swollen it.
  void clear();

 private:
  void append_status(int status);
  void append_value(std::string_view value);
  void end_head(Framing framing);

  std::string bytes_;
  std::chrono::sys_seconds time_;
  std::string date_line_;
};

}  // namespace tinyhop::http
