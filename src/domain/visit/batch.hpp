#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "domain/clock.hpp"
#include "domain/ids.hpp"
#include "domain/packing.hpp"
#include "domain/visit/interning.hpp"

// A batch is the clicks of one thread between two flushes, at three or four bytes each:
//
//   version, the time of the first click, the number of profiles, each profile as text,
//   then by rising link id: the step to that id, and a run as text.
//
// A run has for each click the signed step from the time before, and the number of its profile.
namespace tinyhop::visit {

struct BatchId {
  std::int64_t writer = 0;    // Drawn at random by each run of a server.
  std::int64_t sequence = 0;  // Rises with each of that writer's batches.
};

struct Batch {
  BatchId id{};
  std::int64_t clicks = 0;
  std::int64_t links = 0;
  std::int64_t weight = 0;  // About the bytes of memory that folding it takes.
  std::string payload{};
};

class BatchBuilder {
 public:
  static constexpr std::size_t capacity = 1 << 19;

  // Needs `!is_full()`.
  void add(LinkId link, Instant at, std::string_view profile);

  [[nodiscard]] std::size_t size() const { return clicks_.size(); }

  // A profile takes ten times the memory of a click, and a flood can bring a new one with each.
  [[nodiscard]] bool is_full() const {
    return clicks_.size() == capacity || profiles_.size() == capacity / 16;
  }

  // Needs a click. Leaves the builder empty, with its memory kept for the next batch.
  Batch seal();

 private:
  struct Click {
    std::uint64_t link;
    std::uint64_t at : 44;
    std::uint64_t profile : 20;
  };

  void sort_by_link();

  Dictionary profiles_;
  std::vector<Click> clicks_;
};

// Walks a payload, which must outlive it, link by link.
class BatchReader {
 public:
  // Nothing if any of it is damaged, or of an unknown version.
  static std::optional<BatchReader> open(std::string_view payload);

  [[nodiscard]] const std::vector<std::string_view>& profiles() const { return profiles_; }

  // Moves to the next link, if there is one.
  bool next();
  [[nodiscard]] LinkId link() const { return static_cast<LinkId>(link_); }
  [[nodiscard]] std::string_view run() const { return run_; }

  // Calls `on_click(Instant, profile number)` for each click of a run. False if it is damaged.
  bool read(std::string_view run, auto on_click) const {
    Unpacker in(run);
    for (std::uint64_t at = start_; in.more();) {
      const std::uint64_t step = in.number_below(2 * time_limit);
      at += step % 2 == 0 ? step / 2 : -(step / 2);
      const std::size_t profile = in.number_below(profiles_.size());
      if (in.damaged() || at >= time_limit) return false;
      on_click(Instant(Duration(at)), profile);
    }
    return true;
  }

 private:
  static constexpr std::uint64_t time_limit = std::uint64_t{1} << 44;

  explicit BatchReader(std::string_view payload) : in_(payload) {}

  Unpacker in_;
  std::uint64_t start_ = 0;
  std::vector<std::string_view> profiles_;
  std::uint64_t link_ = 0;
  std::string_view run_;
};

}  // namespace tinyhop::visit
