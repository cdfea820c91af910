#pragma once

#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "domain/base/ids.hpp"
#include "infra/db/database.hpp"
#include "infra/system/pacer.hpp"

namespace tinyhop::db {

// The index of the text of links and its backlog, which the schema describes under `link_search`.
class TextIndex {
 public:
  // For links that are new, or were withdrawn.
  static void admit(Connection& sql, std::span<const LinkId> links);

  // For a database whose index is empty.
  static void admit_all(Connection& sql);

  // Before the link's text changes, or its row goes.
  static void withdraw(Connection& sql, LinkId link);

  // The links that may hold a text, given in its lower-case spellings. Nothing if a scan in list
  // order would do better, as the text is common enough to turn up soon.
  static std::optional<std::vector<LinkId>> candidates(Connection& sql,
                                                       std::span<const std::string> spellings);

  static constexpr std::int64_t most_candidates = 5000;

  TextIndex(Database& database, const Clock& clock) : database_(database), clock_(clock) {}

  // Indexes some of the backlog: nothing amid a burst of new links, a little while they
  // trickle in, and else for `budget`. For one thread at a time.
  Result<void> catch_up(Duration budget, const std::stop_token& stop);

 private:
  Result<std::int64_t> newest_waiting();

  Database& database_;
  const Clock& clock_;
  system::Pacer pacer_;
  std::int64_t newest_seen_ = 0;  // An id. They count up with few gaps.
};

}  // namespace tinyhop::db
