#pragma once

#include <boost/json/object.hpp>

#include <string>
#include <string_view>

#include "domain/link/link.hpp"
#include "infra/http/api/fields.hpp"
#include "infra/http/api/route.hpp"

namespace tinyhop::api {

// The link that a call addresses: its first capture, on the `domain` among its fields.
Result<link::LinkKey> link_key(const Call& call, const Fields& fields);

std::string short_url(std::string_view base_url, const link::LinkKey& key);

boost::json::object link_json(const link::Link& link, link::Status status,
                              std::string_view base_url, boost::json::storage_ptr memory = {});

}  // namespace tinyhop::api
