#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "domain/base/log.hpp"
#include "domain/base/result.hpp"
#include "domain/visit/record/click_spill.hpp"
#include "domain/visit/record/journal_repo.hpp"
#include "domain/visit/record/visit_sink.hpp"
#include "domain/visit/record/visitor_classifier.hpp"

namespace tinyhop::visit {

// Gathers clicks in memory until they are flushed, and keeps them while the journal is down.
class VisitBuffer final : public VisitSink {
 public:
  struct Options {
    std::int64_t writer = 0;
    bool write_through = false;
    std::size_t max_buffered = SIZE_MAX;
    std::size_t max_backlog_bytes = 64 << 20;
    const Countries* countries = nullptr;
    std::function<void()> on_full = [] {};  // Asks for a flush, and must not block.
    ClickSpill* spill = nullptr;
  };

  VisitBuffer(JournalRepo& journal, const Clock& clock, Log& log, Options options);

  void record(const Hit& hit) override;
  [[nodiscard]] bool blocks() const override { return options_.write_through; }

  // On success, every click recorded before the call is durable. Safe from any thread.
  Result<void> flush();

  // Ends the open batches if statistics have been erased since the last call, so that later clicks
  // are known to be later. To be called before recording, a few times a second, and after an
  // erasure. Safe from any thread.
  Result<void> check_erasures();

  // Copies what a failed flush left to the spill, as that flush has tried to. True if all is there.
  bool spill();

  // Clicks that are not yet durable, and those that are.
  [[nodiscard]] std::int64_t waiting();
  [[nodiscard]] std::int64_t flushed() const { return flushed_; }

  // Clicks given up because the backlog was full.
  [[nodiscard]] std::int64_t dropped() const { return dropped_; }

 private:
  // When the latest erasure was last asked for.
  struct Sighting {
    std::int64_t latest;
    Instant at;
    Tick tick;
  };

  // Each thread keeps to one lane, so its lock is contended only for the swap of a flush.
  struct alignas(64) Lane {
    explicit Lane(const Countries* countries) : classifier(countries) {}

    std::mutex mutex;
    VisitorClassifier classifier;
    std::optional<Sighting> sighting;
    BatchBuilder filling;
    BatchBuilder spare;  // Guarded by `flush_mutex_` instead.
  };

  Lane& own_lane();
  void seal(BatchBuilder& builder, const std::optional<Sighting>& sighting);
  void enqueue(Batch batch);
  Result<void> store_backlog();
  Result<void> spill_backlog();
  std::vector<Batch> copy_backlog_after(std::int64_t sequence);

  JournalRepo& journal_;
  const Clock& clock_;
  Log& log_;
  Options options_;
  std::deque<Lane> lanes_;
  std::size_t stride_;  // Lanes add to `buffered_` this many clicks at a time.
  std::atomic<std::size_t> buffered_ = 0;
  std::atomic<std::int64_t> dropped_ = 0;
  std::atomic<std::int64_t> enqueued_ = 0;
  std::atomic<std::int64_t> flushed_ = 0;

  std::mutex check_mutex_;  // One check at a time, so that none undoes a later one.
  std::mutex flush_mutex_;  // One flush at a time keeps the batches in sequence.

  std::mutex backlog_mutex_;  // Guards the three below.
  std::deque<Batch> backlog_;
  std::size_t backlog_bytes_ = 0;
  std::int64_t sequence_ = 0;
};

}  // namespace tinyhop::visit
