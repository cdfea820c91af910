#include "infra/backup/sqlite_archiver.hpp"

#include <fcntl.h>
#include <sodium.h>

#include <cerrno>
#include <memory>
#include <system_error>

#include "infra/backup/compression.hpp"
#include "infra/backup/encryption.hpp"
#include "infra/backup/file_bytes.hpp"
#include "infra/db/sqlite/sqlite_backup.hpp"

namespace tinyhop::backup {
namespace {

struct Snapshot {
  system::Descriptor locked_folder;
  system::Descriptor file;
};

}  // namespace

// The copy always has the same name, so one that a crash has left is removed by the next.
Result<ByteSource> SqliteArchiver::snapshot(const std::stop_token& stop) {
  system::Descriptor folder = TRY(lock_folder(database_.parent_path()));
  const std::string path = database_.string() + "-snapshot";
  const auto remove_copy = [&] {
    unlink(path.c_str());
    unlink((path + "-journal").c_str());
  };
  remove_copy();
  system::Descriptor file(open(path.c_str(), O_RDONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file.is_open()) {
    return Error{Fault::unavailable,
                 "cannot write " + path + ": " + std::generic_category().message(errno)};
  }
  const Result<void> written = db::back_up_sqlite(database_, path, clock_.now(), stop);
  remove_copy();
  TRY(written);

  const auto held = std::make_shared<Snapshot>(std::move(folder), std::move(file));
  return ByteSource([held, path, stop](const ByteSink& sink) {
    lseek(held->file.get(), 0, SEEK_SET);
    return read_all(held->file.get(), path, sink, stop);
  });
}

ByteSource SqliteArchiver::packed(ByteSource database) const {
  ByteSource frame = compressed(std::move(database));
  return encrypts() ? encrypted(std::move(frame), passphrase_) : frame;
}

ByteSource SqliteArchiver::unpacked(ByteSource backup) const {
  return decompressed(encrypts() ? decrypted(std::move(backup), passphrase_) : backup);
}

Result<Digest> SqliteArchiver::digest_of(const ByteSource& bytes) const {
  Digest digest;
  crypto_generichash_state state;
  crypto_generichash_init(&state, nullptr, 0, digest.bytes.size());
  TRY(bytes([&](std::string_view piece) -> Result<void> {
    crypto_generichash_update(&state, reinterpret_cast<const unsigned char*>(piece.data()),
                              piece.size());
    return {};
  }));
  crypto_generichash_final(&state, digest.bytes.data(), digest.bytes.size());
  return digest;
}

}  // namespace tinyhop::backup
