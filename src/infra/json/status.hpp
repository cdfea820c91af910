#pragma once

#include <boost/json/object.hpp>

#include <optional>
#include <span>

#include "domain/status/checks.hpp"

namespace tinyhop::json {

// Nothing stands for a server that makes no backups.
boost::json::object of_status(std::span<const status::Check> checks,
                              const std::optional<backup::Schedule::State>& backups);

boost::json::object of_backups(const backup::Schedule::State& state);

std::string_view name_of(status::Level level);

}  // namespace tinyhop::json
