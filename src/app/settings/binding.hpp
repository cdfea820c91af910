#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "domain/base/clock.hpp"
#include "domain/base/log.hpp"
#include "domain/base/result.hpp"
#include "infra/http/server/server.hpp"

// The kinds of value a setting can have.
namespace tinyhop::app::setting {

using List = std::vector<std::string>;
using Value = std::variant<bool, std::int64_t, std::string, List>;

// How one member of Settings is read and shown. It refers to the member, so must not outlive it.
struct Binding {
  std::string accepts;  // Completes "must be …".
  std::function<Result<void>(std::string_view)> set;
  std::function<Value()> get;
};

// What a piece of text must look like.
struct Format {
  std::string_view accepts;
  // The form to keep, or nothing if the text is not acceptable.
  std::optional<std::string> (*read)(std::string_view text);
};

Binding flag(bool& member);
Binding count(std::size_t& member, std::size_t least, std::size_t most = 1'000'000'000);
Binding thread_count(std::size_t& member);
Binding endpoint(http::Endpoint& member);
Binding endpoint(std::optional<http::Endpoint>& member);
Binding log_level(LogLevel& member);
Binding choice(std::string& member, const List& choices);
Binding text(std::string& member, Format format);
Binding list(List& member, Format item_format);

// The bounds are spelled as an operator would spell the value.
Binding bytes(std::size_t& member, std::string_view least, std::string_view most);
Binding duration(Duration& member, std::string_view least, std::string_view most);
Binding duration(std::optional<Duration>& member, std::string_view least, std::string_view most);

}  // namespace tinyhop::app::setting
