#pragma once

#include "domain/base/ids.hpp"
#include "infra/db/connection.hpp"

namespace tinyhop::db::sqlite {

// Up to `limit` links in `link_search` that may hold the text. Nothing if the index cannot help.
std::optional<std::vector<LinkId>> links_with(Connection& sql, std::string_view text,
                                              std::int64_t limit);

}  // namespace tinyhop::db::sqlite
