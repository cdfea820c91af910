#pragma once

#include <cstdint>
#include <stop_token>
#include <string>
#include <vector>

#include "domain/backup/bytes.hpp"

namespace tinyhop::backup {

struct StoredFile {
  std::string name;
  std::int64_t size = 0;
};

// Where backups are kept, perhaps among other files. Calls block, and are for one thread at a time.
// Each fails soon after its `stop` is requested.
class Store {
 public:
  virtual ~Store() = default;

  virtual Result<std::vector<StoredFile>> list(const std::stop_token& stop) = 0;

  // The file appears whole and durable, or not at all.
  virtual Result<void> put(const std::string& name, const ByteSource& content,
                           const std::stop_token& stop) = 0;

  virtual Result<void> get(const StoredFile& file, const ByteSink& sink,
                           const std::stop_token& stop) = 0;

  // Succeeds if there is no such file.
  virtual Result<void> remove(const std::string& name, const std::stop_token& stop) = 0;
};

}  // namespace tinyhop::backup
