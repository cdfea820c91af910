#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>

#include "domain/base/ids.hpp"
#include "domain/base/ip_address.hpp"

namespace tinyhop::limit {

// Whoever gets one share of what all draw on: an account, however many keys and addresses it uses,
// or else one IPv4 address or one IPv6 /64.
class Caller {
 public:
  explicit Caller(AccountId account)
      : kind_(Kind::account), number_(static_cast<std::uint64_t>(account)) {}

  explicit Caller(const IpAddress& address) : kind_(address.is_v4() ? Kind::v4 : Kind::v6) {
    const std::span bytes(address.bytes);
    for (const std::uint8_t byte : address.is_v4() ? bytes.last(4) : bytes.first(8)) {
      number_ = number_ << 8U | byte;
    }
  }

  [[nodiscard]] bool is_account() const { return kind_ == Kind::account; }

  // The same for equal callers, and for no others.
  [[nodiscard]] std::string text() const {
    return static_cast<char>(kind_) + std::to_string(number_);
  }

  friend auto operator<=>(const Caller&, const Caller&) = default;

 private:
  enum class Kind : char { account = 'u', v4 = 'a', v6 = 'n' };

  Kind kind_;
  std::uint64_t number_ = 0;
};

// All that rate limits know of a request.
struct Requester {
  Caller caller;
  std::int64_t key_id = 0;  // The API key that was shown, if one was.
  std::size_t bytes = 0;
};

// A request costs one unit of its caller's allowance, and one more for each whole block of these.
inline constexpr std::size_t bytes_per_unit = 8192;

}  // namespace tinyhop::limit
