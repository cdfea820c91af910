#include "infra/backup/backup_file.hpp"

#include <filesystem>
#include <memory>

#include "infra/backup/compression.hpp"
#include "infra/backup/encryption.hpp"
#include "infra/backup/file_bytes.hpp"

namespace tinyhop::backup {
namespace {

Result<ByteSource> database_in_encrypted(ByteSource bytes, const std::string& passphrase) {
  if (passphrase.empty()) {
    return Error{Fault::invalid, "must be set, as the backup is encrypted", "backup.passphrase"};
  }
  return decompressed(decrypted(std::move(bytes), passphrase));
}

bool has_log_beside(const std::string& path) {
  std::error_code missing;
  return std::filesystem::file_size(path + "-wal", missing) > 0 && !missing;
}

}  // namespace

Result<ByteSource> database_in_file(const std::string& path, const std::string& passphrase,
                                    const std::stop_token& stop) {
  const bool is_input = path == "-";
  const std::string name = is_input ? "standard input" : path;
  const auto file = std::make_shared<system::Descriptor>(
      is_input ? system::Descriptor(dup(STDIN_FILENO)) : TRY(open_to_read(path)));
  const std::string head = TRY(read_some(file->get(), name, encrypted_start.size(), stop));
  ByteSource bytes = [=](const ByteSink& sink) -> Result<void> {
    TRY(sink(head));
    return read_all(file->get(), name, sink, stop);
  };

  if (head.starts_with("tinyhop-backup-"))
    return database_in_encrypted(std::move(bytes), passphrase);
  if (head.starts_with(compressed_start)) return decompressed(std::move(bytes));
  if (head.starts_with("PGDMP")) {
    return Error{Fault::unreadable, name + " is a dump of PostgreSQL, which pg_restore reads"};
  }
  if (!head.starts_with("SQLite format 3")) {
    return Error{Fault::unreadable,
                 name + (head.empty() ? " is empty" : " is no backup of tinyhop's")};
  }
  if (!is_input && has_log_beside(path)) {
    return Error{Fault::conflict, name + " has its newest writes in " + name +
                                      "-wal; first make a backup of it, with `tinyhop --set "
                                      "database.url=sqlite:" +
                                      name + " backup FILE`"};
  }
  return bytes;
}

Result<ByteSource> database_in_store(Store& store, const Backup& backup,
                                     const std::string& passphrase, const std::stop_token& stop) {
  ByteSource bytes = [&store, file = backup.file(), stop](const ByteSink& sink) {
    return store.get(file, sink, stop);
  };
  if (backup.is_encrypted) return database_in_encrypted(std::move(bytes), passphrase);
  if (passphrase.empty()) return decompressed(std::move(bytes));
  return Error{Fault::conflict, backup.file().name +
                                    " is not encrypted, though backup.passphrase is set; if you "
                                    "trust it, restore it as a FILE"};
}

}  // namespace tinyhop::backup
