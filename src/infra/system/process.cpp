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

bool StopSignals::arrived() const {
  sigset_t pending{};
  sigpending(&pending);
  sigandset(&pending, &pending, &signals_);
  return sigisemptyset(&pending) == 0;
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
