#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "infra/http/message.hpp"
#include "infra/http/server/server.hpp"

namespace tinyhop::http {

// Why the server turns a request down. `detail` is a constant.
struct Refusal {
  int status = 0;
  std::string_view detail;
};

// Reads one request at a time, strictly: whatever a proxy in front might frame differently is
// refused. A request without a body is read in place, and allocates nothing.
class RequestParser {
 public:
  enum class Outcome {
    incomplete,
    awaits_continue,  // Incomplete, and the client sends no more until it gets a 100.
    complete,
    refused,
  };

  explicit RequestParser(const ServerOptions& options);
  ~RequestParser();

  // Takes what it can from the front of `input`. What it leaves must start the next call's input.
  // The cost is linear however the request is cut up.
  Outcome parse(std::string_view& input);

  // Readies the parser for another request.
  void reset();

  // Once complete. It points into the last input, and into this parser. Until then it has only
  // its headers, once all of them have arrived.
  [[nodiscard]] Request& request();
  [[nodiscard]] bool keeps_alive() const;
  [[nodiscard]] bool is_http_1_0() const;

  // Once refused.
  [[nodiscard]] Refusal refusal() const;

  // How many of the bytes taken so far are kept here.
  [[nodiscard]] std::size_t buffered() const;

 private:
  class Message;
  struct Storage;
  std::unique_ptr<Storage> storage_;
};

}  // namespace tinyhop::http
