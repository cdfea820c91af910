#include "infra/redis/invalidator.hpp"

#include <sstream>

#include "infra/db/change_feed.hpp"
#include "infra/redis/entry_record.hpp"

namespace tinyhop::redis {
namespace {

struct Mark {
  // Anything but a mark reads as one at a place that no feed has.
  static Mark read(const std::string& text) {
    Mark mark;
    std::istringstream in(text);
    in >> mark.generation >> mark.place.position >> mark.place.origin >> mark.place.made_at;
    return in ? mark : Mark();
  }

  [[nodiscard]] std::string text() const {
    std::ostringstream out;
    out << generation << ' ' << place.position << ' ' << place.origin << ' ' << place.made_at;
    return out.str();
  }

  std::string generation;
  db::ChangeFeed::Place place{.position = -1};
};

struct ChangedLinks final : ChangeListener {
  // Deleting more would hold Redis up for longer than its clients wait.
  static constexpr std::size_t most = 50'000;

  void on_changes(std::span<const Change> changes) override {
    for (const Change& change : changes) {
      may_be_all |= change.topic == Change::Topic::everything || keys.size() == most;
      if (change.topic == Change::Topic::link && !may_be_all) keys.push_back(change.subject);
    }
  }

  Words keys;
  bool may_be_all = false;
};

}  // namespace

// Each format of record has its own entries and mark, so two versions can run side by side.
Invalidator::Invalidator(Client& client, std::string_view prefix, db::Database& database,
                         const Clock& clock, Random& random)
    : client_(client),
      prefix_(std::string(prefix) + "routes" + std::to_string(entry_record_version) + ':'),
      mark_key_(prefix_ + "mark"),
      database_(database),
      clock_(clock),
      random_(random) {}

// Every topic is a reason to move the mark, or the feed would be pruned past it.
void Invalidator::on_changes(std::span<const Change> changes) {
  const std::scoped_lock lock(mutex_);
  ++latest_news_;
  for (const Change& change : changes) {
    if (change.topic == Change::Topic::link) news_of_links_[slot_of(change.subject)] = latest_news_;
    if (change.topic == Change::Topic::everything) news_of_everything_ = latest_news_;
  }
}

Result<void> Invalidator::catch_up() {
  std::unique_lock lock(mutex_);
  const std::uint64_t news = latest_news_;
  if (news == applied_news_ || !client_.is_up()) return {};
  lock.unlock();

  std::optional<View> view = TRY(advance());
  if (!view) return {};
  lock.lock();
  view_ = std::move(*view);
  applied_news_ = news;
  return {};
}

Result<std::optional<Invalidator::View>> Invalidator::advance() {
  const std::string before = TRY(client_.send({"GET", mark_key_})).at(0);
  Mark mark = Mark::read(before);

  ChangedLinks changed;
  db::ChangeFeed replay(database_, changed, clock_);
  replay.move_to(mark.place);
  TRY(replay.poll());
  mark.place = replay.place();

  Words keys{mark_key_};
  if (changed.may_be_all) {
    mark.generation = random_.base62(8);
  } else {
    for (const std::string& key : changed.keys) keys.push_back(entry_key(mark.generation, key));
  }
  const std::string after = mark.text();
  if (after != before && TRY(client_.run("advance_mark.lua", keys, {before, after})).at(0) == "0") {
    return std::nullopt;
  }
  return View{mark.generation, mark.place.position};
}

void Invalidator::doubt() {
  const std::scoped_lock lock(mutex_);
  ++latest_news_;
}

bool Invalidator::has_caught_up_with(std::string_view key) const {
  const std::size_t slot = slot_of(key);
  const std::scoped_lock lock(mutex_);
  return std::max(news_of_everything_, news_of_links_[slot]) <= applied_news_;
}

Invalidator::View Invalidator::view() const {
  const std::scoped_lock lock(mutex_);
  return view_;
}

std::string Invalidator::entry_key(std::string_view generation, std::string_view key) const {
  return std::string(prefix_).append(generation).append(1, ':').append(key);
}

std::size_t Invalidator::slot_of(std::string_view key) const {
  return std::hash<std::string_view>()(key) % news_of_links_.size();
}

}  // namespace tinyhop::redis
