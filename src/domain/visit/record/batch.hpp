#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "domain/base/clock.hpp"
#include "domain/base/ids.hpp"
#include "domain/base/packing.hpp"
#include "domain/visit/record/erasure.hpp"
#include "domain/visit/record/interning.hpp"

// A batch is the clicks of one thread between two flushes, at three or four bytes each. It is a
// version, and then tagged fields: the time of the first click; the numbers of its dimensions; the
// profiles, each as text; its server's last check for erasures; and the runs.
//
// The runs go by rising link id: the step to that id, and a run as text. A run has for each click
// the signed step from the time before, and the number of its profile.
//
// Version 1 has no tags: the time, the count of profiles, the profiles and the runs. Its dimensions
// are 0 to 7.
namespace tinyhop::visit {

struct BatchId {
  std::int64_t writer = 0;    // Drawn at random by each run of a server.
  std::int64_t sequence = 0;  // Rises with each of that writer's batches.
};

struct Batch {
  // A person's profile is a value for each dimension, each followed by this. A bot's is empty.
  static constexpr char value_end = '\t';

  BatchId id{};
  std::int64_t clicks = 0;
  std::int64_t links = 0;
  std::int64_t weight = 0;  // About the bytes of memory that folding it takes.
  std::string payload{};
  LinkId done_through = LinkId::none;  // Links up to this were counted before it was set aside.
  bool is_unreadable = false;          // Known to be so before it reaches the journal.
};

class BatchBuilder {
 public:
  static constexpr std::size_t capacity = 1 << 19;

  // Needs `!is_full()`. The profile follows the table of dimensions.
  void add(LinkId link, Instant at, std::string_view profile);

  [[nodiscard]] std::size_t size() const { return clicks_.size(); }

  // A profile takes ten times the memory of a click, and a flood can bring a new one with each.
  [[nodiscard]] bool is_full() const {
    return clicks_.size() == capacity || profiles_.size() == capacity / 16;
  }

  // Needs a click. Leaves the builder empty, with its memory kept for the next batch.
  Batch seal(const std::optional<ErasureCheck>& check = {});

 private:
  struct Click {
    std::uint64_t link;
    std::uint64_t at : 44;
    std::uint64_t profile : 20;
  };

  void sort_by_link();
  std::string packed_runs(std::uint64_t start, std::int64_t& links);

  Dictionary profiles_;
  std::vector<Click> clicks_;
};

// Walks a payload, which must outlive it, link by link.
class BatchReader {
 public:
  // Nothing if any of it is damaged, or needs a newer version.
  static std::optional<BatchReader> open(std::string_view payload);

  [[nodiscard]] const std::vector<std::string_view>& profiles() const { return profiles_; }

  // The number of the dimension of each value in a profile, as a byte.
  [[nodiscard]] std::string_view dimension_order() const { return dimension_order_; }

  [[nodiscard]] const std::optional<ErasureCheck>& erasure_check() const { return check_; }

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

  BatchReader() = default;

  bool read_untagged(Unpacker in);
  bool read_fields(std::string_view fields);
  [[nodiscard]] bool has_sound_profiles() const;

  Unpacker in_{std::string_view()};  // The runs that are left.
  std::string_view dimension_order_;
  std::optional<ErasureCheck> check_;
  std::uint64_t start_ = 0;
  std::vector<std::string_view> profiles_;
  std::uint64_t link_ = 0;
  std::string_view run_;
};

}  // namespace tinyhop::visit
