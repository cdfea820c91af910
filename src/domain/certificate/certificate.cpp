#include "domain/certificate/certificate.hpp"

#include <algorithm>
#include <array>

#include "domain/base/ascii.hpp"

namespace tinyhop::certificate {
namespace {

// `first`, doubled for each failure but the first, up to `longest`.
Duration doubling(Duration first, std::int64_t failures, Duration longest) {
  return std::min(first * (std::int64_t{1} << std::clamp<std::int64_t>(failures - 1, 0, 20)),
                  longest);
}

}  // namespace

// Let's Encrypt allows a name five failed validations an hour, and gives one back every twelve
// minutes. An outage spends none of those.
void Attempts::fail(const Error& failure, Instant now) {
  using namespace std::chrono_literals;
  constexpr std::int64_t refusals_without_pause = 3;
  error = failure.detail;
  if (failure.fault == Fault::unavailable) {
    next_at = now + doubling(5s, ++outages, 10min);
  } else {
    outages = 0;
    next_at = now + doubling(5min, ++refusals, 6h);
    if (refusals > refusals_without_pause) allowed_at = now + 15min;
  }
  allowed_at = std::max<Instant>(allowed_at, now + failure.retry_after);
  next_at = std::max(next_at, allowed_at);
}

bool is_public_name(std::string_view host) {
  constexpr std::array private_endings{".arpa",     ".corp",  ".home",      ".internal",
                                       ".intranet", ".lan",   ".local",     ".localdomain",
                                       ".invalid",  ".onion", ".localhost", ".private"};
  const std::size_t last_dot = host.rfind('.');
  if (last_dot == std::string_view::npos) return false;
  const std::string_view ending = host.substr(last_dot);
  const auto is_allowed = [](char c) { return ascii::is_alphanumeric(c) || c == '-' || c == '.'; };
  return ending.size() > 1 && ascii::is_letter(ending[1]) &&
         std::ranges::all_of(host, is_allowed) && !std::ranges::contains(private_endings, ending);
}

}  // namespace tinyhop::certificate
