#include "domain/keygen/pool_filler.hpp"

namespace tinyhop::keygen {

// A step that adds nothing is inside a run of imported codes, which strides that double soon clear.
Result<std::int64_t> PoolFiller::add_some() {
  for (std::int64_t gap = 0;; gap = 2 * gap + step) {
    const std::int64_t first = TRY(counters_.claim(counter_, gap + step)) + gap;
    std::vector<PooledCode> codes;
    for (std::int64_t number = first; number < first + step; ++number) {
      std::string text = numbering_.code(number);
      if (!url::is_reserved(text)) codes.push_back({number, std::move(text)});
    }
    if (const std::int64_t added = TRY(pool_.add(codes)); added > 0) return added;
  }
}

Result<std::int64_t> PoolFiller::top_up(std::int64_t low_water, const std::stop_token& stop) {
  const std::int64_t size = TRY(pool_.size(low_water));
  if (size == low_water) return 0;
  std::int64_t added = 0;
  while (size + added < 2 * low_water && !stop.stop_requested()) added += TRY(add_some());
  return added;
}

Result<void> PoolFiller::recycle(std::span<const url::Code> codes) {
  std::vector<PooledCode> pooled;
  pooled.reserve(codes.size());
  for (const url::Code& code : codes) pooled.push_back({0, code.text()});
  TRY(pool_.add(pooled));
  return {};
}

}  // namespace tinyhop::keygen
