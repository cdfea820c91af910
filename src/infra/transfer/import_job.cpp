#include "infra/transfer/import_job.hpp"

#include <algorithm>

#include "domain/base/ascii.hpp"
#include "infra/transfer/imported_links.hpp"

namespace tinyhop::transfer {
namespace {

// So that a batch of long rows takes no more memory than one of usual rows.
constexpr std::size_t usual_row_size = 400;

std::string clash_of(const link::Link& link, std::string_view source_domain, Importer::Fate fate) {
  if (fate == Importer::Fate::alias_taken) {
    return "aliases: another link has one of " + excerpt(ascii::join(link.aliases, ", "));
  }
  std::string reason =
      "code: " + excerpt(link.key.code()) + " is taken by a link with another target or owner";
  if (source_domain.empty() || source_domain == link.key.domain()) return reason;
  return reason + "; this row is from " + excerpt(source_domain) +
         ", and --keep-domains keeps source domains apart";
}

}  // namespace

Result<std::unique_ptr<ImportJob>> ImportJob::open(const Ports& ports, const account::Actor& actor,
                                                   const Options& options,
                                                   RemarkHandler on_remark) {
  ImportCheck import_check = TRY(ImportCheck::open(ports.import_check, actor, options.choices));
  return std::unique_ptr<ImportJob>(
      new ImportJob(ports, std::move(import_check), options, std::move(on_remark)));
}

ImportJob::ImportJob(const Ports& ports, ImportCheck import_check, const Options& options,
                     RemarkHandler on_remark)
    : reader_(options.map, options.start, std::bind_front(&ImportJob::on_row, this)),
      dates_(options.date_order, options.zone),
      import_check_(std::move(import_check)),
      importer_(ports.importer, options.dry_run),
      on_remark_(std::move(on_remark)),
      is_abandoned_(options.is_abandoned) {}

Result<std::size_t> ImportJob::read(std::string_view piece, bool is_last) {
  return reader_.read(piece, is_last);
}

Result<void> ImportJob::on_row(std::int64_t line, const Result<const Record*>& record) {
  if (is_abandoned_ && is_abandoned_()) return Error{Fault::unavailable, "the client has gone"};
  ++rows_read_;
  pacer_.rest();
  Result<void> queued = record ? enqueue(line, **record) : record.error();
  if (queued.is(Fault::unavailable) || queued.is(Fault::internal)) return queued;
  if (!queued) remarks_.push_back({Remark::Kind::refused, line, queued.error().message()});
  const std::size_t rows = importer_.batch_size(pacer_.is_contended());
  const bool is_full =
      links_.size() + remarks_.size() >= rows || batch_bytes_ >= rows * usual_row_size;
  return is_full ? flush() : Result<void>();
}

Result<void> ImportJob::enqueue(std::int64_t line, const Record& record) {
  ImportedLink imported = TRY(imported_link_of(record, reader_.columns(), dates_));
  Origin origin{line, imported.request.domain, imported.lacks_its_password};
  links_.push_back(TRY(import_check_.admit(std::move(imported))));
  origins_.push_back(std::move(origin));
  for (const std::string& cell : record.values) batch_bytes_ += cell.size();
  return {};
}

Result<void> ImportJob::flush() {
  const std::vector<Importer::Fate> fates = TRY(importer_.settle(links_));
  for (std::size_t at = 0; at < links_.size(); ++at) conclude(links_[at], origins_[at], fates[at]);
  std::ranges::stable_sort(remarks_, {}, &Remark::line);
  for (const Remark& remark : remarks_) {
    if (remark.kind == Remark::Kind::refused) ++tally_.refused;
    on_remark_(remark);
  }
  links_.clear();
  origins_.clear();
  remarks_.clear();
  batch_bytes_ = 0;
  return {};
}

void ImportJob::conclude(const link::Link& link, const Origin& origin, Importer::Fate fate) {
  const std::string& source = origin.source_domain;
  if (fate == Importer::Fate::present) {
    ++tally_.present;
    return;
  }
  if (fate != Importer::Fate::imported) {
    remarks_.push_back({Remark::Kind::refused, origin.line, clash_of(link, source, fate)});
    return;
  }
  ++tally_.imported;
  if (tally_.preview.size() < ImportTally::preview_size) {
    tally_.preview.emplace_back(origin.line, link);
  }
  if (!source.empty() && source != link.key.domain() &&
      tally_.source_domains.size() < ImportTally::most_source_domains) {
    tally_.source_domains.insert(source);
  }
  if (origin.lacks_its_password) {
    remarks_.push_back({Remark::Kind::warning, origin.line,
                        excerpt(link.key.code()) +
                            " had a password, which is not carried over, so "
                            "it is disabled; set a password, then enable it"});
  }
}

}  // namespace tinyhop::transfer
