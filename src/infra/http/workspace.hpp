#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>

#include "domain/clock.hpp"
#include "domain/log.hpp"
#include "infra/http/mailbox.hpp"
#include "infra/http/poller.hpp"
#include "infra/http/request_parser.hpp"
#include "infra/http/response_writer.hpp"
#include "infra/http/server.hpp"
#include "infra/http/shares.hpp"

namespace tinyhop::http {

// What the connections of one loop take turns with, so that an idle one owns no buffer. Each
// leaves the parser and the writer empty when its turn ends. For the loop's thread only.
struct Workspace {
  const ServerOptions& options;
  Shares& shares;
  Log& log;
  std::shared_ptr<Mailbox> mailbox;
  const std::function<void(std::uint64_t)> wake;  // For wakers, so safe from any thread.

  Poller poller{};
  std::array<char, std::size_t{32} * 1024> read_buffer{};
  std::unique_ptr<RequestParser> parser = std::make_unique<RequestParser>(options);
  ResponseWriter writer{};
  Tick now{};
  bool draining = false;

  void read_clocks() {
    using namespace std::chrono;
    now = floor<Duration>(steady_clock::now());
    writer.set_time(floor<seconds>(system_clock::now()));
  }
};

}  // namespace tinyhop::http
