#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <optional>

#include "domain/base/crypto.hpp"
#include "infra/db/database.hpp"
#include "infra/redis/client.hpp"

namespace tinyhop::redis {

// Keeps the entries in Redis true to the database, and says which of them may be believed.
//
// - Beside the entries, Redis holds a mark: a generation, and the place in the change feed through
//   which changed entries have been deleted. One script does both, so a snapshot or a replica that
//   has an old entry also has an old mark.
// - Any instance moves the mark, by replaying the feed from it. So a change needs nothing of its
//   writer, who may have crashed, lost Redis, or be the command line.
// - If the feed no longer reaches back to the mark, a new generation disowns every entry.
// - This process believes Redis only while the mark is at least where it last left it, and not
//   about a link of whose change it has heard since.
class Invalidator final : public ChangeListener {
 public:
  // What a lookup must find the mark to be.
  struct View {
    std::string generation;
    std::int64_t least_position = 0;
  };

  Invalidator(Client& client, std::string_view prefix, db::Database& database, const Clock& clock,
              Random& random);

  void on_changes(std::span<const Change> changes) override;

  // Moves the mark to the end of the feed, if there is reason to. For one thread at a time.
  Result<void> catch_up();

  // Gives `catch_up` a reason: a lookup found another mark than its view.
  void doubt();

  // Whether `view`, if taken after this call, covers every change heard of for a LinkKey's text.
  [[nodiscard]] bool has_caught_up_with(std::string_view key) const;
  [[nodiscard]] View view() const;

  [[nodiscard]] const std::string& mark_key() const { return mark_key_; }
  [[nodiscard]] std::string entry_key(std::string_view generation, std::string_view key) const;

 private:
  // Nothing if another instance moved the mark in the meantime.
  Result<std::optional<View>> advance();

  [[nodiscard]] std::size_t slot_of(std::string_view key) const;

  Client& client_;
  std::string prefix_;
  std::string mark_key_;
  db::Database& database_;
  const Clock& clock_;
  Random& random_;

  // News is numbered as it arrives. The first is that anything may have changed.
  mutable std::mutex mutex_;  // Guards the rest.
  std::uint64_t latest_news_ = 1;
  std::uint64_t applied_news_ = 0;
  std::uint64_t news_of_everything_ = 1;
  std::array<std::uint64_t, 16384> news_of_links_{};  // By a hash of the key.
  View view_;
};

}  // namespace tinyhop::redis
