#pragma once

#include <boost/json/object.hpp>

#include <string_view>

#include "infra/json/fields.hpp"
#include "infra/transfer/import_job.hpp"

// An import's options and report, which the command line and the API share.
namespace tinyhop::transfer {

// From the parameters of POST /api/v1/import, but for `cursor` and `more`.
Result<ImportJob::Options> import_options_of(const json::Fields& fields);

// Collects the report while the job runs.
class ImportReport {
 public:
  static constexpr std::size_t most_remarks = 10'000;  // Of each kind.
  static constexpr std::size_t most_refused_bytes = std::size_t{8} << 20U;

  void add(const Remark& remark);

  [[nodiscard]] boost::json::object json(const ImportJob& job, bool dry_run,
                                         const link::LinkRules& rules) &&;

 private:
  boost::json::array refusals_;
  boost::json::array warnings_;
  RefusedRows refused_rows_;
  std::string refused_text_;
};

}  // namespace tinyhop::transfer
