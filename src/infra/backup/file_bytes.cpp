#include "infra/backup/file_bytes.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>
#include <tuple>

#include "infra/system/disk.hpp"
#include "infra/system/pacer.hpp"

namespace tinyhop::backup {
namespace {

Error cannot(const std::string& what) {
  return {Fault::unavailable, "cannot " + what + ": " + std::generic_category().message(errno)};
}

}  // namespace

Error interrupted() {
  return {Fault::unavailable, "interrupted"};
}

Result<system::Descriptor> open_to_read(const std::filesystem::path& path) {
  system::Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) return cannot("read " + path.string());
  return file;
}

Result<system::Descriptor> lock_folder(const std::filesystem::path& folder) {
  system::Descriptor opened(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
  if (!opened.is_open()) return cannot("use the database's folder " + folder.string());
  if (flock(opened.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return Error{Fault::conflict, "another backup or restore is under way"};
  }
  return opened;
}

void give_to_owner_of(const std::filesystem::path& model, const std::filesystem::path& made) {
  struct stat owner{};
  if (geteuid() == 0 && stat(model.c_str(), &owner) == 0) {
    std::ignore = lchown(made.c_str(), owner.st_uid, owner.st_gid);
  }
}

Result<void> read_all(int descriptor, const std::string& name, const ByteSink& sink,
                      const std::stop_token& stop) {
  constexpr std::size_t piece_size = std::size_t{32} * 1024;
  for (system::Pacer pacer;; pacer.rest()) {
    const std::string piece = TRY(read_some(descriptor, name, piece_size, stop));
    if (piece.empty()) return {};
    TRY(sink(piece));
  }
}

Result<std::string> read_some(int descriptor, const std::string& name, std::size_t size,
                              const std::stop_token& stop) {
  constexpr int milliseconds_between_looks = 100;
  std::string bytes(size, '\0');
  std::size_t filled = 0;
  while (filled < size) {
    if (stop.stop_requested()) return interrupted();
    pollfd wanted{.fd = descriptor, .events = POLLIN};
    if (poll(&wanted, 1, milliseconds_between_looks) == 0) continue;
    const ssize_t count = read(descriptor, &bytes[filled], size - filled);
    if (count < 0) return cannot("read " + name);
    if (count == 0) break;
    filled += count;
  }
  bytes.resize(filled);
  return bytes;
}

Result<void> write_all(int descriptor, const std::string& name, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0) return cannot("write " + name);
    bytes.remove_prefix(count);
  }
  return {};
}

Result<void> fill_file(const std::filesystem::path& path, const ByteSource& content) {
  const std::string name = "in " + absolute(path).parent_path().string();
  const system::Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (!file.is_open()) return cannot("write " + name);
  return content([&](std::string_view piece) -> Result<void> {
    TRY(system::check_spare_room(path));
    return write_all(file.get(), name, piece);
  });
}

}  // namespace tinyhop::backup
