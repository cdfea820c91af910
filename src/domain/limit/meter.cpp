#include "domain/limit/meter.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>
#include <vector>

namespace tinyhop::limit {
namespace {

// Exact, as it keeps the time of all spending that is still inside the window.
class SlidingWindow final : public Meter {
 public:
  SlidingWindow(const Allowance& allowance, Tick now)
      : limit_(allowance.limit), window_(allowance.window), now_(now) {}

  void advance(Tick now) override {
    now_ = now;
    for (; first_ < log_.size() && log_[first_].at + window_ <= now; ++first_) {
      used_ -= log_[first_].cost;
    }
    if (2 * first_ > log_.size()) {
      log_ = std::vector(log_.begin() + static_cast<std::ptrdiff_t>(first_), log_.end());
      first_ = 0;
    }
  }

  void spend(std::int64_t cost) override {
    if (log_.empty() || log_.back().at != now_) log_.push_back({now_, 0});
    log_.back().cost += cost;
    used_ += cost;
  }

  void refund(std::int64_t cost) override {
    while (cost > 0 && used_ > 0) {
      const std::int64_t part = std::min(cost, log_.back().cost);
      cost -= part;
      used_ -= part;
      log_.back().cost -= part;
      if (log_.back().cost == 0) log_.pop_back();
    }
  }

  [[nodiscard]] std::int64_t limit() const override { return limit_; }
  [[nodiscard]] std::int64_t used() const override { return used_; }

  [[nodiscard]] Duration time_to_free(std::int64_t amount) const override {
    std::size_t last = first_;
    for (; amount > log_[last].cost; ++last) amount -= log_[last].cost;
    return log_[last].at + window_ - now_;
  }

  [[nodiscard]] std::size_t footprint() const override {
    return sizeof(*this) + log_.capacity() * sizeof(Spending);
  }

 private:
  struct Spending {
    Tick at;
    std::int64_t cost;
  };

  std::int64_t limit_;
  Duration window_;
  Tick now_;
  std::vector<Spending> log_;  // Oldest first. Those before `first_` have left the window.
  std::size_t first_ = 0;
  std::int64_t used_ = 0;
};

// Counts in thousandths of a token, of which a millisecond brings back exactly `refill`.
class TokenBucket final : public Meter {
 public:
  TokenBucket(const Allowance& allowance, Tick now)
      : limit_(allowance.limit), refill_(allowance.refill), now_(now) {}

  void advance(Tick now) override {
    const std::int64_t elapsed = (now - now_).count();
    debt_ = elapsed > debt_ / refill_ ? 0 : debt_ - elapsed * refill_;
    now_ = now;
  }

  void spend(std::int64_t cost) override { debt_ += cost * parts; }
  void refund(std::int64_t cost) override { debt_ -= std::min(debt_, cost * parts); }

  [[nodiscard]] std::int64_t limit() const override { return limit_; }
  [[nodiscard]] std::int64_t used() const override { return (debt_ + parts - 1) / parts; }

  [[nodiscard]] Duration time_to_free(std::int64_t amount) const override {
    const std::int64_t excess = debt_ - (used() - amount) * parts;
    return Duration((excess + refill_ - 1) / refill_);
  }

  [[nodiscard]] std::size_t footprint() const override { return sizeof(*this); }

 private:
  static constexpr std::int64_t parts = 1000;

  std::int64_t limit_;
  std::int64_t refill_;
  Tick now_;
  std::int64_t debt_ = 0;
};

// The average is of what was let through in whole past periods, so a surge cannot raise its own
// limit, while steady growth can.
class Elastic final : public Meter {
 public:
  Elastic(const Allowance& allowance, Tick now)
      : recent_(allowance, now), period_(allowance.window), period_start_(now) {}

  void advance(Tick now) override {
    recent_.advance(now);
    const std::int64_t ended = (now - period_start_) / period_;
    for (std::int64_t count = std::min(ended, periods + 1); count > 0; --count) {
      std::shift_right(past_.begin(), past_.end(), 1);
      past_.front() = std::exchange(current_, 0);
    }
    period_start_ += ended * period_;
  }

  void spend(std::int64_t cost) override {
    recent_.spend(cost);
    current_ += cost;
  }

  void refund(std::int64_t cost) override {
    recent_.refund(cost);
    current_ -= std::min(current_, cost);
  }

  [[nodiscard]] std::int64_t limit() const override {
    return std::max(recent_.limit(), headroom * past_total() / periods);
  }

  [[nodiscard]] std::int64_t used() const override { return recent_.used(); }

  [[nodiscard]] Duration time_to_free(std::int64_t amount) const override {
    return recent_.time_to_free(amount);
  }

  [[nodiscard]] bool is_blank() const override { return current_ + past_total() == 0; }

  [[nodiscard]] std::size_t footprint() const override {
    return sizeof(past_) + recent_.footprint();
  }

 private:
  static constexpr std::int64_t periods = 60;
  static constexpr std::int64_t headroom = 2;

  [[nodiscard]] std::int64_t past_total() const { return std::reduce(past_.begin(), past_.end()); }

  SlidingWindow recent_;
  Duration period_;
  Tick period_start_;
  std::int64_t current_ = 0;
  std::array<std::int64_t, periods> past_{};  // Newest first.
};

}  // namespace

std::unique_ptr<Meter> Meter::of(const Allowance& allowance, Tick now) {
  switch (allowance.mechanism) {
    case Mechanism::token_bucket: return std::make_unique<TokenBucket>(allowance, now);
    case Mechanism::elastic: return std::make_unique<Elastic>(allowance, now);
    case Mechanism::sliding_window:
    case Mechanism::share: break;
  }
  return std::make_unique<SlidingWindow>(allowance, now);
}

}  // namespace tinyhop::limit
