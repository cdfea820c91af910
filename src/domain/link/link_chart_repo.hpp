#pragma once

#include <cstdint>

#include "domain/account/account.hpp"
#include "domain/base/result.hpp"
#include "domain/link/link.hpp"

namespace tinyhop::link {

enum class Chart { most_clicked, least_clicked, newest, random };

struct LinkTotals {
  std::int64_t links = 0;
  std::int64_t clicks = 0;
};

// Sums and ranks one owner's links, except the deleted ones. The time grows with the links that
// are deleted or skipped. Calls may block, and are safe from any thread.
class LinkChartRepo {
 public:
  virtual ~LinkChartRepo() = default;

  virtual Result<LinkTotals> totals(AccountId owner) = 0;
  virtual Result<account::Page<Link>> chart(AccountId owner, Chart chart, std::int64_t skipped,
                                            std::size_t limit) = 0;
};

}  // namespace tinyhop::link
