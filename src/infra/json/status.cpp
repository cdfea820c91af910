#include "infra/json/status.hpp"

#include <array>
#include <utility>

#include "infra/json/values.hpp"

namespace tinyhop::json {

boost::json::object of_status(std::span<const status::Check> checks,
                              const std::optional<backup::Schedule::State>& backups) {
  const auto of_check = [](const status::Check& check) {
    return boost::json::object{{"name", check.name},
                               {"level", name_of(check.level)},
                               {"summary", check.summary},
                               {"details", array_of(check.details, text_or_null)}};
  };
  boost::json::object json;
  json["level"] = name_of(std::ranges::max_element(checks, {}, &status::Check::level)->level);
  json["checks"] = array_of(checks, of_check);
  json["backups"] = backups ? boost::json::value(of_backups(*backups)) : nullptr;
  return json;
}

boost::json::object of_backups(const backup::Schedule::State& state) {
  boost::json::object json{
      {"last", nullptr}, {"running", state.is_running}, {"error", text_or_null(state.error)}};
  if (state.last) {
    json["last"] = {{"name", state.last->file.name},
                    {"size", state.last->file.size},
                    {"made_at", system::to_rfc3339(state.last->made_at)}};
  }
  return json;
}

std::string_view name_of(status::Level level) {
  constexpr std::array<std::string_view, 3> names{"ok", "warning", "failing"};
  return names.at(std::to_underlying(level));
}

}  // namespace tinyhop::json
