#pragma once

#include <map>
#include <optional>
#include <queue>
#include <span>
#include <vector>

#include "domain/visit/record/batch.hpp"
#include "domain/visit/store/segment.hpp"

namespace tinyhop::visit {

// What one fold adds to one link.
struct LinkVisits {
  LinkId link = LinkId::none;
  std::int64_t clicks = 0;
  std::int64_t bots = 0;
  std::optional<Instant> last_click_at{};
  std::map<Day, Tally> days{};
  std::optional<AccountId> owner{};  // For the store to fill in, unless the link is no more.
};

struct NewSegment {
  Subject subject;
  Day day;
  Segment segment;
};

// Regroups batches by link, and hands the links out by rising id, a step at a time. A step is small
// enough for one short transaction, and where a fold stands is just the last id that was stored.
class Fold {
 public:
  // The batches must outlive the fold. Links up to `done_through` are passed over.
  Fold(std::span<const Batch> batches, LinkId done_through, std::size_t links_per_step = 500);

  // Moves to the next step. There is always a first one, though it may be empty.
  void advance();

  // The step covers the ids above `after`, up to and including `through`.
  [[nodiscard]] LinkId after() const { return after_; }
  [[nodiscard]] LinkId through() const { return through_; }
  [[nodiscard]] bool is_last_step() const { return queue_.empty(); }

  // The step's visits, less those that were erased with a link's statistics. Can be repeated.
  [[nodiscard]] std::vector<LinkVisits> count(const std::map<LinkId, Erasure>& erasures) const;

  // For each link with an owner, for those owners, and for everything.
  std::vector<NewSegment> segments_of(std::span<const LinkVisits> links);

  // If there are any, no step may be stored, as that would pass over their clicks.
  [[nodiscard]] const std::vector<BatchId>& unreadable() const { return unreadable_; }

 private:
  struct Source {
    BatchReader reader;
    LinkId done_through;
    std::vector<std::uint32_t> profiles{};  // The catalog's number for each of the batch's.
  };
  struct Run {
    LinkId link;
    const Source* source;
    std::string_view bytes;
  };
  using Head = std::pair<LinkId, Source*>;

  void requeue(Source& source);

  Catalog catalog_;
  std::vector<Source> sources_;
  std::vector<BatchId> unreadable_;
  std::priority_queue<Head, std::vector<Head>, std::greater<>> queue_;
  std::vector<Run> runs_;
  std::size_t links_per_step_;
  LinkId after_;
  LinkId through_;
};

}  // namespace tinyhop::visit
