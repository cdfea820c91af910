#pragma once

#include <boost/json/object.hpp>

#include "domain/account/credentials/key_repo.hpp"
#include "domain/account/teams.hpp"

// Accounts and keys as the API and the command line show them: never with a hash.
namespace tinyhop::json {

boost::json::object of_account(const account::Account& account);
boost::json::object of_team(const account::Team& team);
boost::json::object of_key(const account::ApiKey& key);

}  // namespace tinyhop::json
