#include "infra/crypto/argon2.hpp"

#include <sodium.h>

#include <array>
#include <atomic>

namespace tinyhop::crypto {
namespace {

// Not a semaphore, which a thread that hashes a whole batch would win back at once each time.
class HashingTurn {
 public:
  HashingTurn() {
    constexpr std::uint64_t most_at_once = 4;
    const std::uint64_t ticket = issued++;
    for (std::uint64_t seen = ended; ticket >= seen + most_at_once; seen = ended) {
      ended.wait(seen);
    }
  }

  HashingTurn(const HashingTurn&) = delete;
  HashingTurn& operator=(const HashingTurn&) = delete;

  ~HashingTurn() {
    ++ended;
    ended.notify_all();
  }

 private:
  static inline std::atomic<std::uint64_t> issued = 0;
  static inline std::atomic<std::uint64_t> ended = 0;
};

}  // namespace

Result<std::string> Argon2::hash(std::string_view password) const {
  // OWASP's recommended setting.
  constexpr unsigned passes = 2;
  constexpr std::size_t memory = 19 << 20;
  std::array<char, crypto_pwhash_STRBYTES> encoded{};
  const HashingTurn turn;
  if (crypto_pwhash_str_alg(encoded.data(), password.data(), password.size(), passes, memory,
                            crypto_pwhash_ALG_ARGON2ID13) != 0) {
    return Error{Fault::unavailable, "there is not enough memory to hash a password"};
  }
  return std::string(encoded.data());
}

bool Argon2::matches(const std::string& hash, std::string_view password) const {
  const HashingTurn turn;
  return crypto_pwhash_str_verify(hash.c_str(), password.data(), password.size()) == 0;
}

}  // namespace tinyhop::crypto
