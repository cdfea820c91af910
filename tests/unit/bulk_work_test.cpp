#include "infra/system/bulk_work.hpp"

#include <gtest/gtest.h>
#include <sched.h>

#include <thread>

namespace tinyhop::system {
namespace {

using namespace std::chrono_literals;

// Works until it rests or its patience ends, beside a thread that keeps waking on the same core.
bool rests_beside_a_rival(bool is_bulk, std::chrono::milliseconds patience) {
  bool rests = false;
  std::jthread([&] {
    cpu_set_t one_core{};
    CPU_SET(sched_getcpu(), &one_core);
    sched_setaffinity(0, sizeof one_core, &one_core);
    const std::jthread rival([](const std::stop_token& stop) {
      while (!stop.stop_requested()) std::this_thread::sleep_for(100us);
    });
    if (is_bulk) give_way_to_servers();
    const auto deadline = std::chrono::steady_clock::now() + patience;
    for (; !rests && std::chrono::steady_clock::now() < deadline; rests = is_giving_way()) {
      offer_core();
    }
  }).join();
  return rests;
}

TEST(BulkWork, OnlyAMarkedThreadRestsForARival) {
  EXPECT_TRUE(rests_beside_a_rival(true, 20s));
  EXPECT_FALSE(rests_beside_a_rival(false, 100ms));
}

}  // namespace
}  // namespace tinyhop::system
