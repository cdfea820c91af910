#pragma once

#include "domain/link/fields/field_checks.hpp"

// What the rules and variants of a link may be.
namespace tinyhop::link {

inline constexpr std::size_t max_rules = 50;
inline constexpr std::size_t max_variants = 20;
inline constexpr std::size_t max_condition_values = 250;  // Every country there is.
inline constexpr std::size_t max_variant_name_size = 40;
inline constexpr std::size_t max_parameter_size = 256;

Result<FieldValue> check_rules(const FieldInput& input, const FieldContext& context);
Result<FieldValue> check_variants(const FieldInput& input, const FieldContext& context);

// Clicks are counted by name, so no two rules or variants may share one.
Result<void> check_names_differ(const Options& options);

}  // namespace tinyhop::link
