#include "infra/transfer/import_job.hpp"

#include <algorithm>

#include "domain/base/ascii.hpp"
#include "infra/text/one_line.hpp"
#include "infra/transfer/files/other_formats.hpp"
#include "infra/transfer/import_notes.hpp"
#include "infra/transfer/rows/imported_links.hpp"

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
         ", so keep the source domains apart (--keep-domains)";
}

void add_name(std::set<std::string>& names, const std::string& name) {
  if (!name.empty() && names.size() < ImportTally::most_names) names.insert(name);
}

}  // namespace

std::string ImportCursor::to_text() const {
  return date_orders.to_text() + '.' + layout.to_text();
}

Result<ImportCursor> ImportCursor::from_text(std::string_view text) {
  std::optional<DateOrders> orders = DateOrders::from_text(ascii::take_until(text, '.'));
  if (!orders) return foreign_cursor();
  Layout layout = TRY(Layout::from_text(text));
  return ImportCursor{std::move(layout), *std::move(orders)};
}

Result<std::unique_ptr<ImportJob>> ImportJob::open(const Ports& ports, const account::Actor& actor,
                                                   const Options& options,
                                                   RemarkHandler on_remark) {
  ImportCheck import_check = TRY(ImportCheck::open(ports.import_check, actor, options.choices));
  return std::unique_ptr<ImportJob>(
      new ImportJob(ports, std::move(import_check), options, std::move(on_remark)));
}

ImportJob::ImportJob(const Ports& ports, ImportCheck import_check, const Options& options,
                     RemarkHandler on_remark)
    : options_(options),
      reader_(options.map, options.start.layout, std::bind_front(&ImportJob::on_row, this)),
      dates_(options.date_order, options.zone),
      date_orders_(options.start.date_orders),
      import_check_(std::move(import_check)),
      importer_(ports.importer, options.dry_run),
      on_remark_(std::move(on_remark)) {}

Result<std::size_t> ImportJob::read(std::string_view piece, bool is_last) {
  if (reader_.layout().shape == Layout::Shape::unknown) TRY(refuse_other_formats(piece));
  is_at_end_ = is_last;
  if (!options_.encoding) return read_text(piece, is_last);

  constexpr std::size_t most_growth = 3;  // One byte may be the euro sign.
  const text::Encoding& encoding = *options_.encoding;
  const text::Encoding::Decoded whole = TRY(encoding.decode(piece, most_growth * piece.size()));
  constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
  if (piece.starts_with(utf8_mark) && !std::string_view(whole.utf8).starts_with(utf8_mark)) {
    return Error{Fault::unreadable,
                 "the file says that it is UTF-8; read it as that (--encoding NAME)"};
  }
  if (is_last && whole.bytes_used < piece.size()) {
    return Error{Fault::unreadable,
                 "the file ends amid a character; check its encoding (--encoding NAME)"};
  }
  const std::size_t used = TRY(read_text(whole.utf8, is_last));
  if (used == whole.utf8.size()) return whole.bytes_used;
  if (used == 0 && piece.size() >= usual_piece_size) {
    return Error{Fault::unreadable, "a row is too long; check the encoding (--encoding NAME)"};
  }
  return used == 0 ? 0 : TRY(encoding.decode(piece, used)).bytes_used;
}

Result<std::size_t> ImportJob::read_text(std::string_view text, bool is_last) {
  if (!options_.date_order) unsurveyed_ = Piece{text, is_last, reader_.layout()};
  Result<std::size_t> used = reader_.read(text, is_last);
  unsurveyed_.reset();
  return used;
}

// A later row may settle this one's date, so the whole piece is read once more, ahead of the job.
void ImportJob::survey_dates() {
  const auto learn = [&](const FileReader::Row& /*row*/,
                         const Result<const Record*>& record) -> Result<void> {
    pacer_.rest();
    if (record) date_orders_.learn_from(**record);
    return {};
  };
  const Piece piece = std::exchange(unsurveyed_, std::nullopt).value();
  // The job's own reader will meet the same failure.
  std::ignore = FileReader(options_.map, piece.start, learn).read(piece.text, piece.is_last);
}

Result<void> ImportJob::on_row(const FileReader::Row& row, const Result<const Record*>& record) {
  if (options_.is_abandoned && options_.is_abandoned()) {
    return Error{Fault::unavailable, "the client has gone"};
  }
  pacer_.rest();
  Result<void> queued = record ? enqueue(row, **record) : record.error();
  if (queued.is(Fault::unavailable) || queued.is(Fault::internal)) return queued;
  if (!queued) {
    remarks_.push_back({Remark::Kind::refused, origin_of(row, record ? *record : nullptr),
                        queued.error().message()});
  }
  batch_bytes_ += row.text.size();
  const std::size_t rows = importer_.batch_size(pacer_.is_contended());
  const bool is_full =
      links_.size() + remarks_.size() >= rows || batch_bytes_ >= rows * usual_row_size;
  return is_full ? flush() : Result<void>();
}

Result<void> ImportJob::enqueue(const FileReader::Row& row, const Record& record) {
  if (unsurveyed_ && DateOrders::bear_on(record)) survey_dates();
  ImportedLink imported = TRY(imported_link_of(record, reader_.columns(), dates_, date_orders_));
  if (row.is_wider_than_most) {
    imported.warnings.emplace_back(
        "the row has more cells than most; check that no delimiter has cut its target short");
  }
  links_.push_back(TRY(import_check_.admit(imported)));
  origins_.push_back({origin_of(row, nullptr),
                      imported.source_domains.empty() ? "" : imported.source_domains.front(),
                      std::move(imported.warnings)});
  return {};
}

RowOrigin ImportJob::origin_of(const FileReader::Row& row, const Record* record) const {
  constexpr std::size_t longest_code = 256;
  RowOrigin origin{row.line, row.number, reader_.layout().shape == Layout::Shape::json_array};
  if (record != nullptr) {
    const Field column = (*record)[Field::code].empty() ? Field::short_url : Field::code;
    origin.code = text::one_line((*record)[column], longest_code);
  }
  if (options_.keeps_rows) {
    origin.text = row.text;
    origin.header = reader_.header_line();
  }
  return origin;
}

Result<void> ImportJob::flush() {
  const std::vector<Importer::Fate> fates = TRY(importer_.settle(links_));
  for (std::size_t at = 0; at < links_.size(); ++at) conclude(links_[at], origins_[at], fates[at]);
  std::ranges::stable_sort(remarks_, {}, [](const Remark& remark) { return remark.row.number; });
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

void ImportJob::conclude(const link::Link& link, Origin& origin, Importer::Fate fate) {
  if (fate == Importer::Fate::present) {
    ++tally_.present;
    return;
  }
  origin.row.code = link.key.code();
  const std::string& source = origin.source_domain;
  if (fate != Importer::Fate::imported) {
    remarks_.push_back({Remark::Kind::refused, origin.row, clash_of(link, source, fate)});
    return;
  }
  ++tally_.imported;
  if (link.owner.id == AccountId::nobody) ++tally_.ownerless;
  if (tally_.preview.size() < ImportTally::preview_size) {
    tally_.preview.emplace_back(origin.row.line, link);
  }
  add_name(tally_.owners, link.owner.name);
  if (source != link.key.domain()) add_name(tally_.source_domains, source);
  origin.row.text.clear();
  for (std::string& warning : origin.warnings) {
    remarks_.push_back({Remark::Kind::warning, origin.row, std::move(warning)});
  }
}

std::vector<std::string> ImportJob::notes() const {
  return notes_on(reader_, is_at_end_);
}

}  // namespace tinyhop::transfer
