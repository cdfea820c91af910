#pragma once

#include <string>

#include "domain/backup/store.hpp"
#include "infra/backup/s3_bucket.hpp"

namespace tinyhop::backup {

// Files go and come in parts, so that a part is all that is held, or tried again.
class S3Store final : public Store {
 public:
  static constexpr std::size_t part_size = std::size_t{16} << 20U;

  // `prefix` is empty, or ends in a slash.
  S3Store(S3Options options, std::string prefix)
      : bucket_(std::move(options)), prefix_(std::move(prefix)) {}

  Result<std::vector<StoredFile>> list(const std::stop_token& stop) override;
  Result<void> put(const std::string& name, const ByteSource& content,
                   const std::stop_token& stop) override;
  Result<void> get(const StoredFile& file, const ByteSink& sink,
                   const std::stop_token& stop) override;
  Result<void> remove(const std::string& name, const std::stop_token& stop) override;

 private:
  S3Bucket bucket_;
  std::string prefix_;
};

}  // namespace tinyhop::backup
