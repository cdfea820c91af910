#include "infra/json/bans.hpp"

#include "infra/json/values.hpp"

namespace tinyhop::json {

boost::json::object of_ban(const abuse::Ban& ban) {
  return {{"host", ban.host},
          {"reason", text_or_null(ban.reason)},
          {"created_at", time_or_null(ban.created_at)}};
}

boost::json::object of_tally(const abuse::LoadTally& tally) {
  return {{"lines", tally.lines},
          {"added", tally.added},
          {"already_banned", tally.known},
          {"refused", tally.refused}};
}

}  // namespace tinyhop::json
