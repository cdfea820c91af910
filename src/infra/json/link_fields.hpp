#pragma once

#include <boost/json/object.hpp>

#include <string_view>
#include <vector>

#include "domain/link/services/link_builder.hpp"
#include "infra/json/fields.hpp"

// The fields of link::fields() as JSON, in both directions.
namespace tinyhop::json {

// `names`, and those of the fields.
std::vector<std::string_view> with_link_fields(Fields::NameList names);

// Those that are given. A null clears a field. `rules` and `variants` may also be JSON inside a
// string, as in a form.
Result<link::FieldInputs> field_inputs_of(const Fields& given);

// The names in a request for a new link, and the request that they make.
Fields::Names link_request_names();
Result<link::LinkRequest> link_request_of(const Fields& given);

// For a password, its hash, which only an export may show.
boost::json::value of_field(const link::FieldValue& value);

// A password is shown as `has_password`, and never by its hash.
void add_link_fields(boost::json::object& json, const link::Link& link);

}  // namespace tinyhop::json
