#include "domain/transfer/default_owner.hpp"

namespace tinyhop::transfer {

Result<std::optional<account::Owner>> default_owner(account::AccountAdmin& accounts) {
  std::optional<account::Owner> first_admin;
  std::optional<account::Owner> any_user;
  std::size_t users = 0;
  account::AccountQuery query{.size = account::max_page_size};
  for (bool has_more = true; has_more;) {
    const account::Page<account::Account> page =
        TRY(accounts.list(account::Actor::command_line(), account::Kind::user, query));
    for (const account::Account& user : page.items) {
      query.after = user.name;
      if (!user.is_active()) continue;
      ++users;
      any_user = account::Owner{user.id, user.name};
      if (user.is_admin && (!first_admin || user.id < first_admin->id)) first_admin = any_user;
    }
    has_more = page.has_more;
  }
  return users == 1 ? any_user : first_admin;
}

}  // namespace tinyhop::transfer
