#pragma once

#include "domain/link/link_search_repo.hpp"
#include "infra/db/repos/link/link_tables.hpp"

namespace tinyhop::db {

class DbLinkSearchRepo final : public link::LinkSearchRepo {
 public:
  DbLinkSearchRepo(Database& database, const LinkTables& tables)
      : database_(database), tables_(tables) {}

  Result<account::Page<link::Link>> list(const link::LinkFilter& filter, link::Order order,
                                         link::Cursor after, std::size_t limit) override;
  Result<account::Page<link::Link>> scan(LinkId after, std::size_t limit) override;
  Result<std::vector<LinkId>> owned_by(AccountId owner, std::size_t limit) override;
  Result<std::vector<LinkId>> by_same_creator(LinkId link) override;
  Result<std::vector<std::string>> tags_of(AccountId owner, std::size_t limit) override;

 private:
  account::Page<link::Link> list(Connection& sql, const link::LinkFilter& filter, link::Order order,
                                 link::Cursor after, std::size_t limit) const;

  Database& database_;
  const LinkTables& tables_;
};

}  // namespace tinyhop::db
