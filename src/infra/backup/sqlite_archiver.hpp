#pragma once

#include <filesystem>
#include <string>

#include "domain/backup/backup_maker.hpp"

namespace tinyhop::backup {

// A snapshot is a copy beside the database, which has no name once it is written.
class SqliteArchiver final : public Archiver {
 public:
  // It encrypts unless `passphrase` is empty.
  SqliteArchiver(std::filesystem::path database, std::string passphrase, const Clock& clock)
      : database_(std::move(database)), passphrase_(std::move(passphrase)), clock_(clock) {}

  Result<ByteSource> snapshot(const std::stop_token& stop) override;

  [[nodiscard]] bool encrypts() const override { return !passphrase_.empty(); }
  [[nodiscard]] ByteSource packed(ByteSource database) const override;
  [[nodiscard]] ByteSource unpacked(ByteSource backup) const override;
  [[nodiscard]] Result<Digest> digest_of(const ByteSource& bytes) const override;

 private:
  std::filesystem::path database_;
  std::string passphrase_;
  const Clock& clock_;
};

}  // namespace tinyhop::backup
