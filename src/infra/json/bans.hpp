#pragma once

#include <boost/json/object.hpp>

#include "domain/abuse/bans.hpp"

namespace tinyhop::json {

boost::json::object of_ban(const abuse::Ban& ban);
boost::json::object of_tally(const abuse::LoadTally& tally);

}  // namespace tinyhop::json
