#include "infra/system/mapping_watch.hpp"

#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <functional>
#include <mutex>

namespace tinyhop::system {
namespace {

// The handler may take it, as a fault interrupts only the thread that made it, and no thread
// touches a mapping while it has this lock.
class SignalSafeLock {
 public:
  void lock() {
    while (is_held_.test_and_set(std::memory_order_acquire)) sched_yield();
  }

  void unlock() { is_held_.clear(std::memory_order_release); }

 private:
  std::atomic_flag is_held_;
};

class MappingWatches {
 public:
  // A signal handler has no context, so there is one for the process.
  static MappingWatches& instance() {
    static MappingWatches watches;
    return watches;
  }

  SignalSafeLock lock;
  std::list<MappingWatch::Watched> entries;  // Guarded by `lock`.

 private:
  MappingWatches() {
    struct sigaction action{};
    action.sa_sigaction = on_bus_error;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGBUS, &action, &previous_);
  }

  static void on_bus_error(int /*signal*/, siginfo_t* info, void* /*context*/) {
    const int saved_errno = errno;
    MappingWatches& self = instance();
    auto* address = static_cast<char*>(info->si_addr);
    const bool is_fault = info->si_code > 0;  // Rather than a signal that someone sent.
    if (!is_fault || !self.mark_broken(address) || !self.replace_page(address)) {
      sigaction(SIGBUS, &self.previous_, nullptr);
      raise(SIGBUS);
    }
    errno = saved_errno;
  }

  bool mark_broken(const char* address) {
    const std::scoped_lock held(lock);
    bool is_watched = false;
    for (const auto& [bytes, thread, is_broken] : entries) {
      const bool is_inside =
          !std::less()(address, bytes.data()) && std::less()(address, bytes.data() + bytes.size());
      if (!is_inside && thread != pthread_self()) continue;
      *is_broken = true;
      is_watched = true;
    }
    return is_watched;
  }

  bool replace_page(char* address) const {
    char* page = address - reinterpret_cast<std::uintptr_t>(address) % page_size_;
    return mmap(page, page_size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED,
                -1, 0) != MAP_FAILED;
  }

  std::size_t page_size_ = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  struct sigaction previous_{};
};

}  // namespace

MappingWatch::MappingWatch(std::span<const char> mapped, std::atomic<bool>& is_broken)
    : MappingWatch(Watched{mapped, std::nullopt, &is_broken}) {}

MappingWatch::MappingWatch(std::atomic<bool>& is_broken)
    : MappingWatch(Watched{{}, pthread_self(), &is_broken}) {}

MappingWatch::MappingWatch(const Watched& watched) {
  MappingWatches& watches = MappingWatches::instance();
  const std::scoped_lock held(watches.lock);
  entry_ = watches.entries.insert(watches.entries.end(), watched);
}

MappingWatch::~MappingWatch() {
  MappingWatches& watches = MappingWatches::instance();
  const std::scoped_lock held(watches.lock);
  watches.entries.erase(entry_);
}

}  // namespace tinyhop::system
