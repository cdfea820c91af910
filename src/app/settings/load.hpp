#pragma once

#include <string>
#include <vector>

#include "app/settings/settings.hpp"
#include "domain/base/result.hpp"

namespace tinyhop::app {

// Where settings come from. Each source overrides the one before it, and all override the defaults.
struct Sources {
  std::string config_file;               // TOML. If empty, `system_file` is read if it exists.
  std::vector<std::string> environment;  // NAME=value
  std::vector<std::string> overrides;    // section.key=value
  std::string system_file = "/etc/tinyhop/tinyhop.toml";
};

// Fails on the first unknown key or bad value, naming it and its source but never a secret.
Result<Settings> load_settings(const Sources& sources);

}  // namespace tinyhop::app
