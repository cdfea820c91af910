#include "infra/system/pacer.hpp"

#include <gtest/gtest.h>
#include <sched.h>
#include <sys/resource.h>

#include <thread>

namespace tinyhop::system {
namespace {

using namespace std::chrono_literals;

long sleeps_of_this_thread() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw;
}

TEST(Pacer, RestsOnceARivalWantsItsCore) {
  std::jthread([] {
    cpu_set_t one_core{};
    CPU_SET(sched_getcpu(), &one_core);
    sched_setaffinity(0, sizeof one_core, &one_core);
    const std::jthread rival([](const std::stop_token& stop) {
      while (!stop.stop_requested()) std::this_thread::sleep_for(100us);
    });
    Pacer pacer;
    pacer.rest();
    EXPECT_FALSE(pacer.is_contended());

    const long enough = sleeps_of_this_thread() + 100;
    const auto deadline = std::chrono::steady_clock::now() + 20s;
    while (sleeps_of_this_thread() < enough && std::chrono::steady_clock::now() < deadline) {
      pacer.rest();
    }
    EXPECT_GE(sleeps_of_this_thread(), enough);
  }).join();
}

}  // namespace
}  // namespace tinyhop::system
