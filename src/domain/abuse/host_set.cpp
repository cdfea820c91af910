#include "domain/abuse/host_set.hpp"

#include <algorithm>

#include "domain/base/ascii.hpp"

namespace tinyhop::abuse {
namespace {

constexpr std::hash<std::string_view> hash_of;
static_assert(sizeof(hash_of("")) == sizeof(std::uint64_t));

}  // namespace

void HostSet::append(std::string_view host) {
  const std::uint64_t hash = hash_of(host);
  runs_[hash % run_count].push_back(hash);
  ++size_;
}

void HostSet::seal() {
  for (Run& run : runs_) {
    std::ranges::sort(run);
    run.shrink_to_fit();
  }
}

void HostSet::insert(std::string_view host) {
  const std::uint64_t hash = hash_of(host);
  Run& run = runs_[hash % run_count];
  const auto place = std::ranges::lower_bound(run, hash);
  if (place != run.end() && *place == hash) return;
  run.insert(place, hash);
  ++size_;
}

void HostSet::erase(std::string_view host) {
  const std::uint64_t hash = hash_of(host);
  size_ -= std::erase(runs_[hash % run_count], hash);
}

bool HostSet::covers(std::string_view host) const {
  for (; !host.empty(); ascii::take_until(host, '.')) {
    const std::uint64_t hash = hash_of(host);
    if (std::ranges::binary_search(runs_[hash % run_count], hash)) return true;
  }
  return false;
}

}  // namespace tinyhop::abuse
