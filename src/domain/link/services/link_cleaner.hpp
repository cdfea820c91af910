#pragma once

#include <functional>
#include <optional>
#include <span>

#include "domain/link/link_repo.hpp"
#include "domain/link/link_search_repo.hpp"

namespace tinyhop::link {

// The background clean-up of links, a small step at a time. For one thread; every instance may have
// one of its own.
class LinkCleaner {
 public:
  static constexpr std::chrono::hours fingerprint_lifetime{24};
  static constexpr std::chrono::days creator_mark_lifetime{7};

  struct Policy {
    std::optional<Duration> retire_after{};   // Since a link was last used or changed.
    std::optional<Duration> recycle_after{};  // Since a link with a generated code was retired.
  };

  using Recycler = std::function<Result<void>(std::span<const url::Code>)>;

  LinkCleaner(LinkRepo& links, LinkSearchRepo& search, Recycler recycle, const Clock& clock,
              const Policy& policy)
      : links_(links),
        search_(search),
        recycle_(std::move(recycle)),
        clock_(clock),
        policy_(policy) {}

  // Returns whether there is more to do now.
  Result<bool> step();

 private:
  Result<bool> sweep();
  [[nodiscard]] bool is_idle(const Link& link) const;
  [[nodiscard]] bool is_recyclable(const Link& link) const;

  LinkRepo& links_;
  LinkSearchRepo& search_;
  Recycler recycle_;
  const Clock& clock_;
  Policy policy_;

  LinkId swept_to_ = LinkId::none;
  Tick next_sweep_{};
};

}  // namespace tinyhop::link
