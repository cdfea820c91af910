#include "infra/system/process.hpp"

#include <sys/resource.h>
#include <unistd.h>

namespace tinyhop::system {

StopSignals::StopSignals() {
  sigemptyset(&signals_);
  sigaddset(&signals_, SIGTERM);
  sigaddset(&signals_, SIGINT);
  pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  // A log reader that goes away, or a file at its size limit, must not take the buffered clicks
  // with it.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void StopSignals::wait() const {
  int signal = 0;
  sigwait(&signals_, &signal);
}

void StopSignals::send() {
  kill(getpid(), SIGTERM);
}

bool StopSignals::wait_for(std::chrono::milliseconds time) const {
  const timespec patience{time.count() / 1000, time.count() % 1000 * 1'000'000};
  return sigtimedwait(&signals_, nullptr, &patience) > 0;
}

StopOnSignal::StopOnSignal() {
  using namespace std::chrono_literals;
  if (signals_.wait_for(0ms)) source_.request_stop();
  watch_ = std::jthread([this](const std::stop_token& ending) {
    while (!ending.stop_requested()) {
      if (signals_.wait_for(20ms)) source_.request_stop();
    }
  });
}

std::size_t raise_open_file_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

}  // namespace tinyhop::system
