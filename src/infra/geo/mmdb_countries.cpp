#include "infra/geo/mmdb_countries.hpp"

#include <maxminddb.h>
#include <netinet/in.h>
#include <sys/stat.h>

#include <array>
#include <cstring>
#include <mutex>
#include <utility>

#include "infra/system/mapping_watch.hpp"

namespace tinyhop::geo {

// Enough to tell that a file has changed. All zeros if there is none.
struct FileStamp {
  static FileStamp of(const std::string& path) {
    struct stat status{};
    stat(path.c_str(), &status);
    return {{status.st_dev, status.st_ino},
            status.st_size,
            {status.st_mtim.tv_sec, status.st_mtim.tv_nsec}};
  }

  bool operator==(const FileStamp&) const = default;

  std::pair<dev_t, ino_t> identity;
  off_t size;
  std::pair<time_t, long> written_at;
};

class MmdbFile {
 public:
  static Result<std::unique_ptr<MmdbFile>> open(const std::string& path) {
    auto file = std::make_unique<MmdbFile>();
    file->stamp_ = FileStamp::of(path);
    const int status = file->map(path);
    if (status == MMDB_SUCCESS && !file->is_broken_) return file;
    const char* cause = file->is_broken_ ? "it has shrunk or is unreadable" : MMDB_strerror(status);
    return Error{Fault::invalid, "cannot read " + path + ": " + cause};
  }

  ~MmdbFile() {
    if (!watch_) return;
    watch_.reset();
    MMDB_close(&file_);
  }

  [[nodiscard]] std::optional<visit::CountryCode> locate(const IpAddress& address) const {
    if (is_broken_) return std::nullopt;
    const auto country = country_in(look_up(address));
    return is_broken_ ? std::nullopt : country;
  }

  [[nodiscard]] bool is_broken() const { return is_broken_; }
  [[nodiscard]] const FileStamp& stamp() const { return stamp_; }

 private:
  int map(const std::string& path) {
    const system::MappingWatch while_opening(is_broken_);
    const int status = MMDB_open(path.c_str(), MMDB_MODE_MMAP, &file_);
    if (status != MMDB_SUCCESS) return status;
    const auto* bytes = reinterpret_cast<const char*>(file_.file_content);
    watch_.emplace(std::span(bytes, static_cast<std::size_t>(file_.file_size)), is_broken_);
    return status;
  }

  [[nodiscard]] MMDB_lookup_result_s look_up(const IpAddress& address) const {
    sockaddr_in v4{.sin_family = AF_INET};
    sockaddr_in6 v6{.sin6_family = AF_INET6};
    std::memcpy(&v4.sin_addr, &address.bytes[12], sizeof(v4.sin_addr));
    std::memcpy(&v6.sin6_addr, address.bytes.data(), sizeof(v6.sin6_addr));
    const auto* socket_address =
        address.is_v4() ? reinterpret_cast<sockaddr*>(&v4) : reinterpret_cast<sockaddr*>(&v6);
    int status = MMDB_SUCCESS;
    const MMDB_lookup_result_s found = MMDB_lookup_sockaddr(&file_, socket_address, &status);
    return status == MMDB_SUCCESS ? found : MMDB_lookup_result_s{};
  }

  static std::optional<visit::CountryCode> country_in(MMDB_lookup_result_s found) {
    if (!found.found_entry) return std::nullopt;
    using Path = std::array<const char*, 3>;
    for (const Path& path : {Path{"country", "iso_code"}, Path{"country_code"}}) {
      MMDB_entry_data_s value{};
      if (MMDB_aget_value(&found.entry, &value, path.data()) == MMDB_SUCCESS && value.has_data &&
          value.type == MMDB_DATA_TYPE_UTF8_STRING) {
        return link::country_code_of({value.utf8_string, value.data_size});
      }
    }
    return std::nullopt;
  }

  MMDB_s file_{};
  FileStamp stamp_{};
  std::atomic<bool> is_broken_ = false;
  std::optional<system::MappingWatch> watch_;  // For as long as the file is open.
};

MmdbCountries::MmdbCountries(std::string path, std::unique_ptr<MmdbFile> file)
    : path_(std::move(path)), file_(std::move(file)) {}

MmdbCountries::~MmdbCountries() = default;

std::optional<visit::CountryCode> MmdbCountries::locate(const IpAddress& address) const {
  const std::shared_lock lock(mutex_);
  return file_ ? file_->locate(address) : std::nullopt;
}

bool MmdbCountries::is_available() const {
  const std::shared_lock lock(mutex_);
  return file_ && !file_->is_broken();
}

Result<void> MmdbCountries::refresh() {
  const FileStamp stamp = FileStamp::of(path_);
  if (is_available() && stamp == file_->stamp()) return {};
  // What was written over the mapped file could give any country.
  if (file_ && stamp.identity == file_->stamp().identity) replace_file(nullptr);
  replace_file(TRY(MmdbFile::open(path_)));
  return {};
}

// The old one is unmapped after the lock is released.
void MmdbCountries::replace_file(std::unique_ptr<MmdbFile> file) {
  const std::scoped_lock lock(mutex_);
  file_.swap(file);
  ++edition_;
}

Result<std::unique_ptr<MmdbCountries>> open_mmdb(const std::string& path) {
  auto file = TRY(MmdbFile::open(path));
  return std::make_unique<MmdbCountries>(path, std::move(file));
}

}  // namespace tinyhop::geo
