#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>

#include "domain/base/log.hpp"

namespace tinyhop::visit {

// Logs and counts the times that stored visits turn out to be damaged, or to need a newer version.
// Safe from any thread.
class UnreadableVisits {
 public:
  enum class Effect { batch_set_aside, segment_set_aside, move_set_aside, report_incomplete };
  static constexpr std::array<std::string_view, 4> effect_names{
      "batch_set_aside", "segment_set_aside", "move_set_aside", "report_incomplete"};

  explicit UnreadableVisits(Log& log) : log_(log) {}

  // The fields say which record it is.
  void note(Effect effect, Log::Fields fields) {
    constexpr std::array<std::string_view, effect_names.size()> messages{
        "a batch of clicks is unreadable, and is set aside in visit_journal",
        "a segment of statistics is unreadable, and is set aside in visit_segments",
        "an erasure or a transfer meets unreadable statistics, and is set aside in visit_moves",
        "a report is incomplete, as some statistics are unreadable"};
    const auto place = static_cast<std::size_t>(effect);
    ++counts_.at(place);
    log_.error(messages.at(place), fields);
  }

  // By its place in `effect_names`.
  [[nodiscard]] std::int64_t count(std::size_t place) const { return counts_.at(place); }

 private:
  Log& log_;
  std::array<std::atomic<std::int64_t>, effect_names.size()> counts_{};
};

}  // namespace tinyhop::visit
