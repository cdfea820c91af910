#pragma once

#include "app/settings/settings.hpp"
#include "domain/base/result.hpp"

namespace tinyhop::app {

// Fails, naming a setting, if one needs another that is not set or rules it out.
Result<void> check_combinations(const Settings& settings);

}  // namespace tinyhop::app
