#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "domain/backup/backup.hpp"
#include "domain/base/crypto.hpp"

namespace tinyhop::backup {

// Turns the database into the bytes of a backup, and back. Calls block.
class Archiver {
 public:
  virtual ~Archiver() = default;

  // The database as it is now. The source can be read again and again, and while it lives no other
  // process gets one, but fails with `conflict`.
  virtual Result<ByteSource> snapshot(const std::stop_token& stop) = 0;

  [[nodiscard]] virtual bool encrypts() const = 0;
  [[nodiscard]] virtual ByteSource packed(ByteSource database) const = 0;
  [[nodiscard]] virtual ByteSource unpacked(ByteSource backup) const = 0;
  [[nodiscard]] virtual Result<Digest> digest_of(const ByteSource& bytes) const = 0;
};

// Makes a backup, reads it back, and only then removes older ones. For one thread at a time.
class BackupMaker {
 public:
  struct Policy {
    std::string database_mark;  // It removes no backup that has another.
    std::size_t keep;
  };

  struct Made {
    Backup backup;
    std::size_t removed = 0;
    std::optional<Error> removal_failure{};
  };

  BackupMaker(Archiver& archiver, Store& store, const Clock& clock, Policy policy)
      : archiver_(archiver), store_(store), clock_(clock), policy_(std::move(policy)) {}

  Result<Made> make(const std::stop_token& stop);

 private:
  Result<void> store_and_verify(Backup& backup, const ByteSource& database,
                                const std::stop_token& stop);

  Archiver& archiver_;
  Store& store_;
  const Clock& clock_;
  Policy policy_;
};

}  // namespace tinyhop::backup
