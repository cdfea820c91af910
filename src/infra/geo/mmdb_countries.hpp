#pragma once

#include <memory>
#include <string>

#include "domain/result.hpp"
#include "domain/visit/record/visitor_classifier.hpp"

namespace tinyhop::geo {

// Maps an MMDB file whose records have `country.iso_code` or `country_code`.
Result<std::unique_ptr<visit::Countries>> open_mmdb(const std::string& path);

}  // namespace tinyhop::geo
