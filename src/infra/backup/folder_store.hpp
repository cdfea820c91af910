#pragma once

#include <filesystem>

#include "domain/backup/store.hpp"

namespace tinyhop::backup {

// It makes its folder, but not that one's parent, which may be a disk that is not mounted.
class FolderStore final : public Store {
 public:
  // What root makes there goes to the owner of `database`.
  FolderStore(std::filesystem::path folder, std::filesystem::path database)
      : folder_(std::move(folder)), database_(std::move(database)) {}

  Result<std::vector<StoredFile>> list(const std::stop_token& stop) override;
  Result<void> put(const std::string& name, const ByteSource& content,
                   const std::stop_token& stop) override;
  Result<void> get(const StoredFile& file, const ByteSink& sink,
                   const std::stop_token& stop) override;
  Result<void> remove(const std::string& name, const std::stop_token& stop) override;

 private:
  std::filesystem::path folder_;
  std::filesystem::path database_;
};

}  // namespace tinyhop::backup
