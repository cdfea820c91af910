#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "domain/transfer/import_check.hpp"
#include "domain/transfer/importer.hpp"
#include "infra/system/pacer.hpp"
#include "infra/text/encoding.hpp"
#include "infra/transfer/files/file_reader.hpp"
#include "infra/transfer/remark.hpp"
#include "infra/transfer/rows/date_orders.hpp"

namespace tinyhop::transfer {

struct ImportTally {
  static constexpr std::size_t preview_size = 20;
  static constexpr std::size_t most_names = 20;

  std::int64_t imported = 0;
  std::int64_t present = 0;
  std::int64_t refused = 0;
  std::int64_t ownerless = 0;                                  // Among the imported.
  std::vector<std::pair<std::int64_t, link::Link>> preview{};  // The first imported, by line.
  std::set<std::string> owners{};
  std::set<std::string> source_domains{};  // Of links that have moved to another.
};

// All that one piece of a file hands on to the next.
struct ImportCursor {
  Layout layout{};
  DateOrders date_orders{};

  [[nodiscard]] std::string to_text() const;
  static Result<ImportCursor> from_text(std::string_view text);
};

// Takes a file from bytes to stored links, a batch of rows to a commit.
class ImportJob {
 public:
  // A piece of this size always gets the job further.
  static constexpr std::size_t usual_piece_size = 2 * FileReader::max_row_size;

  struct Ports {
    ImportCheck::Ports import_check;
    Importer::Ports importer;
  };

  struct Options {
    ImportCheck::Choices choices{};
    ColumnMap map{};
    std::optional<text::Encoding> encoding{};  // Else UTF-8.
    std::optional<DateOrder> date_order{};
    system::TimeZone zone{};
    bool dry_run = false;
    bool keeps_rows = false;  // Remarks then have the text of their rows.
    ImportCursor start{};
    std::function<bool()> is_abandoned{};  // If it comes to hold, the job fails at the next row.
  };

  // Is called in the order of the rows.
  using RemarkHandler = std::function<void(const Remark&)>;

  static Result<std::unique_ptr<ImportJob>> open(const Ports& ports, const account::Actor& actor,
                                                 const Options& options, RemarkHandler on_remark);

  // As FileReader::read, in the file's own bytes. Some of the rows may be left waiting for `flush`.
  Result<std::size_t> read(std::string_view piece, bool is_last);
  Result<void> flush();

  [[nodiscard]] const ImportTally& tally() const { return tally_; }
  [[nodiscard]] const FileReader& reader() const { return reader_; }
  [[nodiscard]] ImportCursor cursor() const { return {reader_.layout(), date_orders_}; }
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  // Goes with the link at the same place in `links_`.
  struct Origin {
    RowOrigin row;
    std::string source_domain;
    std::vector<std::string> warnings;
  };

  // A piece, and where the reader stood at its start.
  struct Piece {
    std::string_view text;
    bool is_last;
    Layout start;
  };

  ImportJob(const Ports& ports, ImportCheck import_check, const Options& options,
            RemarkHandler on_remark);

  Result<std::size_t> read_text(std::string_view text, bool is_last);
  void survey_dates();
  Result<void> on_row(const FileReader::Row& row, const Result<const Record*>& record);
  Result<void> enqueue(const FileReader::Row& row, const Record& record);
  [[nodiscard]] RowOrigin origin_of(const FileReader::Row& row, const Record* record) const;
  void conclude(const link::Link& link, Origin& origin, Importer::Fate fate);

  Options options_;
  FileReader reader_;
  DateReader dates_;
  DateOrders date_orders_;
  std::optional<Piece> unsurveyed_;  // The one being read, until its dates have been looked at.
  bool is_at_end_ = false;
  ImportCheck import_check_;
  Importer importer_;
  RemarkHandler on_remark_;
  system::Pacer pacer_;
  ImportTally tally_;

  // The batch.
  std::vector<link::Link> links_;
  std::vector<Origin> origins_;
  std::vector<Remark> remarks_;
  std::size_t batch_bytes_ = 0;
};

}  // namespace tinyhop::transfer
