#include "infra/db/schema/migration.hpp"

#include <map>
#include <ranges>

#include "domain/base/ascii.hpp"
#include "infra/system/embedded.hpp"

namespace tinyhop::db {

int Migration::oldest_version() const {
  constexpr std::string_view label = "-- oldest version: ";
  if (!up.starts_with(label)) return version;
  std::string_view rest = up.substr(label.size());
  return ascii::to_integer<int>(ascii::take_until(rest, '\n')).value();
}

std::vector<Migration> embedded_migrations(Engine engine) {
  std::map<int, Migration> by_version;
  for (auto [path, content] : embedded::migrations()) {
    if (ascii::take_until(path, '/') != (engine == Engine::sqlite ? "sqlite" : "postgres"))
      continue;
    const int version = ascii::to_integer<int>(ascii::take_until(path, '_')).value();
    Migration& migration = by_version[version];
    migration.version = version;
    migration.name = ascii::take_until(path, '.');
    (path == "up.sql" ? migration.up : migration.down) = content;
  }
  return by_version | std::views::values | std::ranges::to<std::vector>();
}

}  // namespace tinyhop::db
