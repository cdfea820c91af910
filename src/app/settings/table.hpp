#pragma once

#include <string_view>
#include <vector>

#include "app/settings/binding.hpp"
#include "app/settings/settings.hpp"

namespace tinyhop::app::setting {

// What is hidden when a value is shown.
enum class Secret { nothing, url_password, everything };

struct Row {
  std::string_view key;
  std::string_view default_text;
  Binding value;
  std::string_view help;
  Secret secret = Secret::nothing;
  bool is_given = false;  // By a source, as they are loaded.
};

// Every setting, bound to its member of `settings`, in the order of the manual.
std::vector<Row> table(Settings& settings);

}  // namespace tinyhop::app::setting
