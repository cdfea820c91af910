#include "domain/keygen/hash_generator.hpp"

#include "domain/keygen/numbering.hpp"

namespace tinyhop::keygen {

Result<url::Code> HashGenerator::next(const url::Target& target, int attempt) {
  constexpr int tries_per_length = 5;
  const std::size_t length = TRY(usual_length()) + attempt / tries_per_length;
  const std::string salt = std::to_string(clock_.now().time_since_epoch().count()) + ' ' +
                           std::to_string(random_.number());
  return url::Code::trusted(base62_of(hasher_.sha256(salt + ' ' + target.url()), length));
}

Result<std::size_t> HashGenerator::usual_length() {
  const std::scoped_lock lock(mutex_);
  if (const Tick now = clock_.tick(); now >= recount_at_) {
    std::int64_t multiple = TRY(links_.estimate()) / 10'000;
    for (length_ = 5; multiple >= 10; multiple /= 10) ++length_;
    recount_at_ = now + std::chrono::seconds(1);
  }
  return length_;
}

}  // namespace tinyhop::keygen
