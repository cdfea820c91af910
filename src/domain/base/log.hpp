#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <variant>

namespace tinyhop {

enum class LogLevel { debug, info, warn, error };

struct LogField {
  LogField(std::string_view key, std::string_view text) : name(key), value(text) {}
  LogField(std::string_view key, std::integral auto number)
      : name(key), value(static_cast<std::int64_t>(number)) {}

  std::string_view name;
  std::variant<std::string_view, std::int64_t> value;
};

// Structured events. Safe from any thread. The message is a constant; whatever varies is a field,
// and no field holds a secret, a target, a query string or a visitor's address.
class Log {
 public:
  using Fields = std::initializer_list<LogField>;

  virtual ~Log() = default;

  virtual void write(LogLevel level, std::string_view message, Fields fields) = 0;

  void debug(std::string_view text, Fields fields = {}) { write(LogLevel::debug, text, fields); }
  void info(std::string_view text, Fields fields = {}) { write(LogLevel::info, text, fields); }
  void warn(std::string_view text, Fields fields = {}) { write(LogLevel::warn, text, fields); }
  void error(std::string_view text, Fields fields = {}) { write(LogLevel::error, text, fields); }
};

}  // namespace tinyhop
