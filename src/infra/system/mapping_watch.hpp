#pragma once

#include <pthread.h>

#include <atomic>
#include <list>
#include <optional>
#include <span>

namespace tinyhop::system {

// Touching a mapped file where it has shrunk, or cannot be read, raises SIGBUS. While a watch
// lives, such a page turns into private zeros instead, and `is_broken` is set first. Whoever reads
// the mapping must check that flag before believing what they read. Safe from any thread.
class MappingWatch {
 public:
  // It must end before the bytes are unmapped.
  MappingWatch(std::span<const char> mapped, std::atomic<bool>& is_broken);

  // Watches all that this thread touches, for a library call that maps a file and reads it at once.
  explicit MappingWatch(std::atomic<bool>& is_broken);

  MappingWatch(const MappingWatch&) = delete;
  MappingWatch& operator=(const MappingWatch&) = delete;
  ~MappingWatch();

  struct Watched {
    std::span<const char> bytes;
    std::optional<pthread_t> thread;
    std::atomic<bool>* is_broken;
  };

 private:
  explicit MappingWatch(const Watched& watched);

  std::list<Watched>::iterator entry_;
};

}  // namespace tinyhop::system
