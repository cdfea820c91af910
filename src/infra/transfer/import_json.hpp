#pragma once

#include <boost/json/object.hpp>

#include <string_view>

#include "infra/json/fields.hpp"
#include "infra/transfer/import_job.hpp"

// An import's options and report, which the command line and the API share.
namespace tinyhop::transfer {

// From `owner`, `map`, `date_order`, `tz`, `keep_domains` and `dry_run`.
Result<ImportJob::Options> import_options_of(const json::Fields& fields);

// Collects the report while the job runs.
class ImportReport {
 public:
  static constexpr std::size_t most_remarks = 10'000;  // Of each kind.

  void add(const Remark& remark);

  [[nodiscard]] boost::json::object json(const ImportJob& job, bool dry_run,
                                         const link::LinkRules& rules) &&;

 private:
  boost::json::array refusals_;
  boost::json::array warnings_;
};

}  // namespace tinyhop::transfer
