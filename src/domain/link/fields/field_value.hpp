#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "domain/link/options.hpp"

namespace tinyhop::link {

// A field's value as a user gives it, unchecked. `std::monostate` clears the field. A password is
// text, unless it comes from an export.
using FieldInput = std::variant<std::monostate, bool, std::int64_t, Instant, std::string,
                                PasswordHash, std::vector<std::string>,
                                std::vector<Rule<std::string>>, std::vector<Variant<std::string>>>;

// A field's value as a link holds it. `std::monostate` is none.
using FieldValue = std::variant<std::monostate, bool, std::int64_t, Instant, std::string,
                                url::Target, PasswordHash, std::vector<std::string>,
                                std::vector<Rule<url::Target>>, std::vector<Variant<url::Target>>>;

// Which alternative of FieldValue a field holds, by its index.
enum class FieldType { flag = 1, number, time, text, url, password, list, rules, variants };

}  // namespace tinyhop::link
