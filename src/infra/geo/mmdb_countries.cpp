#include "infra/geo/mmdb_countries.hpp"

#include <maxminddb.h>
#include <netinet/in.h>

#include <array>
#include <cstring>

namespace tinyhop::geo {
namespace {

class MmdbCountries final : public visit::Countries {
 public:
  explicit MmdbCountries(const MMDB_s& opened) : file_(opened) {}
  MmdbCountries(const MmdbCountries&) = delete;
  ~MmdbCountries() override { MMDB_close(&file_); }

  [[nodiscard]] std::optional<visit::CountryCode> locate(const IpAddress& address) const override {
    MMDB_lookup_result_s found = look_up(address);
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

 private:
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

  MMDB_s file_;
};

}  // namespace

Result<std::unique_ptr<visit::Countries>> open_mmdb(const std::string& path) {
  MMDB_s file{};
  const int status = MMDB_open(path.c_str(), MMDB_MODE_MMAP, &file);
  if (status != MMDB_SUCCESS) {
    return Error{Fault::invalid, "cannot read " + path + ": " + MMDB_strerror(status)};
  }
  return std::make_unique<MmdbCountries>(file);
}

}  // namespace tinyhop::geo
