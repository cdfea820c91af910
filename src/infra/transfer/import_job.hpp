#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "domain/transfer/import_check.hpp"
#include "domain/transfer/importer.hpp"
#include "infra/system/pacer.hpp"
#include "infra/transfer/cells.hpp"
#include "infra/transfer/file_reader.hpp"

namespace tinyhop::transfer {

// What there is to say about one row.
struct Remark {
  enum class Kind { refused, warning };

  Kind kind;
  std::int64_t line;
  std::string reason;
};

struct ImportTally {
  static constexpr std::size_t preview_size = 20;
  static constexpr std::size_t most_source_domains = 20;

  std::int64_t imported = 0;
  std::int64_t present = 0;
  std::int64_t refused = 0;
  std::vector<std::pair<std::int64_t, link::Link>> preview{};  // The first imported, by line.
  std::set<std::string> source_domains{};  // Of links that have moved to another.
};

// Takes a file from bytes to stored links, a batch of rows to a commit.
class ImportJob {
 public:
  struct Ports {
    ImportCheck::Ports import_check;
    Importer::Ports importer;
  };

  struct Options {
    ImportCheck::Choices choices{};
    ColumnMap map{};
    std::optional<DateOrder> date_order{};
    system::TimeZone zone{};
    bool dry_run = false;
    Layout start{};
    std::function<bool()> is_abandoned{};  // If it comes to hold, the job fails at the next row.
  };

  // Is called in the order of the rows.
  using RemarkHandler = std::function<void(const Remark&)>;

  static Result<std::unique_ptr<ImportJob>> open(const Ports& ports, const account::Actor& actor,
                                                 const Options& options, RemarkHandler on_remark);

  // As FileReader::read. Some of the rows may be left waiting for `flush`.
  Result<std::size_t> read(std::string_view piece, bool is_last);
  Result<void> flush();

  [[nodiscard]] std::int64_t rows_read() const { return rows_read_; }
  [[nodiscard]] const ImportTally& tally() const { return tally_; }
  [[nodiscard]] const FileReader& reader() const { return reader_; }

 private:
  // Goes with the link at the same place in `links_`.
  struct Origin {
    std::int64_t line;
    std::string source_domain;
    bool lacks_its_password;
  };

  ImportJob(const Ports& ports, ImportCheck import_check, const Options& options,
            RemarkHandler on_remark);

  Result<void> on_row(std::int64_t line, const Result<const Record*>& record);
  Result<void> enqueue(std::int64_t line, const Record& record);
  void conclude(const link::Link& link, const Origin& origin, Importer::Fate fate);

  FileReader reader_;
  DateReader dates_;
  ImportCheck import_check_;
  Importer importer_;
  RemarkHandler on_remark_;
  std::function<bool()> is_abandoned_;
  system::Pacer pacer_;
  ImportTally tally_;
  std::int64_t rows_read_ = 0;

  // The batch.
  std::vector<link::Link> links_;
  std::vector<Origin> origins_;
  std::vector<Remark> remarks_;
  std::size_t batch_bytes_ = 0;
};

}  // namespace tinyhop::transfer
