#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "domain/backup/bytes.hpp"
#include "domain/base/clock.hpp"
#include "infra/system/descriptor.hpp"

namespace tinyhop::backup {

// Fails if a process has that SQLite database open.
Result<void> check_unused(const std::filesystem::path& database);

// The file of an SQLite database that is to be restored.
class RestoreTarget {
 public:
  // Fails if a process has the database open, or if it exists and may not be replaced.
  static Result<RestoreTarget> at(const std::filesystem::path& path, bool may_replace);

  using Preparation = std::function<Result<void>(const std::filesystem::path& draft)>;

  // Writes the database beside its place, has it prepared, and only then moves it there. Returns
  // where the one that it replaces has gone, if there was one. A failure changes nothing.
  Result<std::optional<std::filesystem::path>> restore(const ByteSource& database,
                                                       const Preparation& prepare,
                                                       Instant now) const;

 private:
  RestoreTarget(std::filesystem::path path, bool may_replace, system::Descriptor lock)
      : path_(std::move(path)), may_replace_(may_replace), lock_(std::move(lock)) {}

  [[nodiscard]] Result<void> check() const;
  [[nodiscard]] bool is_taken() const;

  std::filesystem::path path_;
  bool may_replace_;
  system::Descriptor lock_;
};

}  // namespace tinyhop::backup
