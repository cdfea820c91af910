#pragma once

#include <cstdio>
#include <memory>
#include <string_view>

#include "domain/base/log.hpp"

namespace spdlog {
class logger;
}

namespace tinyhop::log {

// Writes each event as one line, whatever bytes its fields hold.
class StreamLog final : public Log {
 public:
  // Longer text is cut, and ends in an ellipsis.
  static constexpr std::size_t max_field_size = 2048;

  // `format` is `text`, `json`, or `auto` for text on a terminal and JSON elsewhere.
  StreamLog(LogLevel least, std::string_view format, std::FILE* stream = stderr);
  ~StreamLog() override;

  void write(LogLevel level, std::string_view message, Fields fields) override;

 private:
  LogLevel least_;
  bool json_;
  std::unique_ptr<spdlog::logger> logger_;
};

}  // namespace tinyhop::log
