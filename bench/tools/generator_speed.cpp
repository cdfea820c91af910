// Times each generator on one thread and a new database: the proposals alone, with no link stored.

#include <fmt/core.h>

#include <chrono>

#include "app/wiring/keygen.hpp"

namespace tinyhop::app {
namespace {

class SilentLog final : public Log {
 public:
  void write(LogLevel /*level*/, std::string_view /*message*/, Fields /*fields*/) override {}
};

Result<void> time_calls(std::string_view name, std::int64_t codes, auto work) {
  const auto start = std::chrono::steady_clock::now();
  TRY(work());
  const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
  fmt::print("{:14}{:8.2f} us a code\n", name, took.count() / static_cast<double>(codes));
  return {};
}

Result<void> time_generators(const char* database_url) {
  constexpr std::int64_t codes = 200'000;
  Settings settings;
  settings.database.url = database_url;
  settings.generator = {.length = 7, .key = "a key for timing only", .pool_order = "random"};
  SilentLog log;
  const auto core = TRY(Core::open(settings, log, db::IfMissing::create));
  const auto target = url::Target::trusted("https://example.org/articles/2027/a-typical-address");

  for (const std::string type : {"simple", "secure", "counter", "feistel", "hash", "pool"}) {
    settings.generator.type = type;
    const auto wired = TRY(Keygen::open(*core));
    if (const auto filler = wired->filler()) {
      TRY(time_calls("pool, filling", codes, [&] { return (*filler)->top_up(codes / 2); }));
    }
    TRY(time_calls(type, codes, [&]() -> Result<void> {
      for (std::int64_t count = 0; count < codes; ++count) TRY(wired->generator().next(target, 0));
      return {};
    }));
  }
  return {};
}

}  // namespace
}  // namespace tinyhop::app

int main(int argc, char** argv) {
  if (argc != 2) {
    fmt::print(stderr, "usage: generator_speed URL_OF_A_SCRATCH_DATABASE\n");
    return 2;
  }
  const auto done = tinyhop::app::time_generators(argv[1]);
  if (!done) fmt::print(stderr, "{}\n", done.error().message());
  return done ? 0 : 1;
}
