#pragma once

#include <atomic>
#include <memory>
#include <shared_mutex>
#include <string>

#include "domain/base/result.hpp"
#include "domain/visit/record/visitor_classifier.hpp"

namespace tinyhop::geo {

class MmdbFile;

// Countries from a mapped MMDB file whose records have `country.iso_code` or `country_code`. While
// the file is bad, no address has one.
class MmdbCountries final : public visit::Countries {
 public:
  MmdbCountries(std::string path, std::unique_ptr<MmdbFile> file);
  ~MmdbCountries() override;

  [[nodiscard]] std::optional<visit::CountryCode> locate(const IpAddress& address) const override;
  [[nodiscard]] std::uint64_t edition() const override { return edition_; }

  // Takes up a file that has changed or gone bad, and fails while it cannot. One that was only
  // moved away stays in use meanwhile. For one thread at a time.
  Result<void> refresh();

  [[nodiscard]] bool is_available() const;

 private:
  void replace_file(std::unique_ptr<MmdbFile> file);

  std::string path_;
  std::atomic<std::uint64_t> edition_ = 0;
  mutable std::shared_mutex mutex_;  // Guards the file against `refresh`.
  std::unique_ptr<MmdbFile> file_;
};

Result<std::unique_ptr<MmdbCountries>> open_mmdb(const std::string& path);

}  // namespace tinyhop::geo
