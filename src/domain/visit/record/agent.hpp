#pragma once

#include <string_view>

namespace tinyhop::visit {

// What a `User-Agent` header says of a visitor. The names are constants; a bot has none.
struct Agent {
  bool is_bot = true;
  std::string_view browser{};
  std::string_view system{};
  std::string_view device{};
};

// Whatever is not shaped like a browser is a bot, so a new crawler needs no new rule.
Agent classify_agent(std::string_view user_agent);

}  // namespace tinyhop::visit
