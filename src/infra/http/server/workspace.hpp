#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>

#include "domain/base/clock.hpp"
#include "domain/base/log.hpp"
#include "infra/http/server/mailbox.hpp"
#include "infra/http/server/poller.hpp"
#include "infra/http/server/request_parser.hpp"
#include "infra/http/server/response_writer.hpp"
#include "infra/http/server/server.hpp"
#include "infra/http/server/shares.hpp"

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
