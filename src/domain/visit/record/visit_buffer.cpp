#include "domain/visit/record/visit_buffer.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

namespace tinyhop::visit {
namespace {

constexpr std::size_t lane_count = 64;
constexpr std::size_t max_bytes_per_append = 8 << 20;

std::size_t footprint_of(const Batch& batch) {
  return sizeof(batch) + batch.payload.size();
}

}  // namespace

VisitBuffer::VisitBuffer(JournalRepo& journal, const Clock& clock, Log& log, Options options)
    : journal_(journal),
      clock_(clock),
      log_(log),
      options_(std::move(options)),
      stride_(options_.max_buffered < 10'000 ? 1 : 64) {
  while (lanes_.size() < lane_count) lanes_.emplace_back(options_.countries);
}

VisitBuffer::Lane& VisitBuffer::own_lane() {
  static std::atomic<std::size_t> threads_seen = 0;
  thread_local const std::size_t thread_number = threads_seen++;
  return lanes_[thread_number % lane_count];
}

void VisitBuffer::record(const Hit& hit) {
  bool full = false;
  {
    Lane& lane = own_lane();
    const std::scoped_lock lock(lane.mutex);
    lane.filling.add(hit.link, hit.at, lane.classifier.profile_of(hit));
    if (lane.filling.is_full()) {
      // The flush is stuck or far off. Packing here is what bounds the lane.
      seal(lane.filling, lane.sighting);
      full = true;
    } else if ((lane.filling.size() & (stride_ - 1)) == 0) {
      const std::size_t before = buffered_.fetch_add(stride_, std::memory_order_relaxed);
      full = before < options_.max_buffered && before + stride_ >= options_.max_buffered;
    }
  }
  // A click that cannot be written through waits in the backlog like any other.
  if (options_.write_through) std::ignore = flush();
  if (full) options_.on_full();
}

Result<void> VisitBuffer::flush() {
  const std::scoped_lock flushing(flush_mutex_);
  buffered_ = 0;
  for (Lane& lane : lanes_) {
    std::optional<Sighting> sighting;
    {
      const std::scoped_lock lock(lane.mutex);
      if (lane.filling.size() == 0) continue;
      sighting = lane.sighting;
      std::swap(lane.filling, lane.spare);
    }
    seal(lane.spare, sighting);
  }
  Result<void> stored = store_backlog();
  if (!stored && options_.spill != nullptr) std::ignore = spill_backlog();
  return stored;
}

Result<void> VisitBuffer::check_erasures() {
  const std::scoped_lock checking(check_mutex_);
  Sighting sighting{0, clock_.now(), clock_.tick()};
  sighting.latest = TRY(journal_.latest_erasure());
  for (Lane& lane : lanes_) {
    const std::scoped_lock lock(lane.mutex);
    const bool is_news = !lane.sighting || lane.sighting->latest != sighting.latest;
    if (is_news && lane.filling.size() > 0) seal(lane.filling, lane.sighting);
    lane.sighting = sighting;
  }
  return {};
}

bool VisitBuffer::spill() {
  const std::scoped_lock flushing(flush_mutex_);
  return options_.spill != nullptr && spill_backlog();
}

std::int64_t VisitBuffer::waiting() {
  std::int64_t clicks = -flushed_;
  for (Lane& lane : lanes_) {
    const std::scoped_lock lock(lane.mutex);
    clicks += static_cast<std::int64_t>(lane.filling.size());
  }
  return clicks + enqueued_;
}

void VisitBuffer::seal(BatchBuilder& builder, const std::optional<Sighting>& sighting) {
  std::optional<ErasureCheck> check;
  if (sighting) check = {sighting->latest, sighting->at, clock_.tick() - sighting->tick};
  enqueue(builder.seal(check));
}

void VisitBuffer::enqueue(Batch batch) {
  const std::scoped_lock lock(backlog_mutex_);
  if (backlog_bytes_ >= options_.max_backlog_bytes) {
    log_.error("clicks were dropped, as too many are waiting for the database",
               {{"clicks", batch.clicks}, {"total", dropped_ += batch.clicks}});
    return;
  }
  batch.id = {options_.writer, ++sequence_};
  backlog_bytes_ += footprint_of(batch);
  enqueued_ += batch.clicks;
  backlog_.push_back(std::move(batch));
}

Result<void> VisitBuffer::store_backlog() {
  std::unique_lock lock(backlog_mutex_);
  while (!backlog_.empty()) {
    std::vector<Batch> sending;
    std::size_t bytes = 0;
    for (; !backlog_.empty() && bytes < max_bytes_per_append; backlog_.pop_front()) {
      bytes += footprint_of(sending.emplace_back(std::move(backlog_.front())));
    }
    lock.unlock();
    Result<void> stored = journal_.append(sending);
    lock.lock();
    if (!stored) {
      std::move(sending.rbegin(), sending.rend(), std::front_inserter(backlog_));
      return stored;
    }
    backlog_bytes_ -= bytes;
    for (const Batch& batch : sending) flushed_ += batch.clicks;
  }
  return {};
}

Result<void> VisitBuffer::spill_backlog() {
  for (std::int64_t last = TRY(options_.spill->last_of(options_.writer));;) {
    const std::vector<Batch> copies = copy_backlog_after(last);
    if (copies.empty()) return {};
    TRY(options_.spill->put(last, copies));
    last = copies.back().id.sequence;
  }
}

std::vector<Batch> VisitBuffer::copy_backlog_after(std::int64_t sequence) {
  const std::scoped_lock lock(backlog_mutex_);
  auto next = std::ranges::partition_point(
      backlog_, [&](const Batch& batch) { return batch.id.sequence <= sequence; });
  std::vector<Batch> copies;
  for (std::size_t bytes = 0; next != backlog_.end() && bytes < ClickSpill::bytes_per_call;
       ++next) {
    bytes += footprint_of(copies.emplace_back(*next));
  }
  return copies;
}

}  // namespace tinyhop::visit
