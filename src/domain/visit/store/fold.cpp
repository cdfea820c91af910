#include "domain/visit/store/fold.hpp"

namespace tinyhop::visit {
namespace {

constexpr std::size_t max_bytes_per_step = 128 << 10;  // A link is never split, though.

void add_visit(LinkVisits& visits, Instant at, std::uint32_t profile) {
  const Day day = std::chrono::floor<std::chrono::days>(at);
  const auto quarter = static_cast<std::uint32_t>((at - day) / Quarters(1));
  visits.days[day].add({profile, quarter, 1});
  if (profile == Catalog::bot) {
    ++visits.bots;
  } else {
    ++visits.clicks;
    visits.last_click_at = std::max(at, visits.last_click_at.value_or(at));
  }
}

}  // namespace

Fold::Fold(std::span<const Batch> batches, LinkId done_through, std::size_t links_per_step)
    : links_per_step_(links_per_step), after_(done_through), through_(done_through) {
  for (const Batch& batch : batches) {
    if (auto reader = BatchReader::open(batch.payload)) {
      sources_.push_back({*std::move(reader), std::max(done_through, batch.done_through)});
    } else {
      unreadable_.push_back(batch.id);
    }
  }
  for (Source& source : sources_) {
    for (const std::string_view profile : source.reader.profiles()) {
      source.profiles.push_back(
          catalog_.number_of_profile(profile, source.reader.dimension_order()));
    }
    requeue(source);
  }
}

void Fold::requeue(Source& source) {
  while (source.reader.next()) {
    const LinkId link = source.reader.link();
    if (link > source.done_through) return queue_.emplace(link, &source);
  }
}

void Fold::advance() {
  after_ = through_;
  runs_.clear();
  std::size_t links = 0;
  std::size_t bytes = 0;
  while (!queue_.empty()) {
    const auto [link, source] = queue_.top();
    if (link != through_ && (++links > links_per_step_ || bytes >= max_bytes_per_step)) return;
    through_ = link;
    runs_.push_back({link, source, source->reader.run()});
    bytes += source->reader.run().size();
    queue_.pop();
    requeue(*source);
  }
}

std::vector<LinkVisits> Fold::count(const std::map<LinkId, Erasure>& erasures) const {
  std::vector<LinkVisits> links;
  for (const Run& run : runs_) {
    if (links.empty() || links.back().link != run.link) links.push_back({run.link});
    const auto erasure = erasures.find(run.link);
    Survivors survivors;
    if (erasure != erasures.end()) {
      survivors = Survivors::of(erasure->second, run.source->reader.erasure_check());
    }
    run.source->reader.read(run.bytes, [&](Instant at, std::size_t profile) {
      if (survivors.include(at)) add_visit(links.back(), at, run.source->profiles[profile]);
    });
  }
  return links;
}

std::vector<NewSegment> Fold::segments_of(std::span<const LinkVisits> links) {
  std::vector<NewSegment> segments;
  std::map<std::pair<Subject, Day>, Tally> roll_ups;
  for (const LinkVisits& visits : links) {
    if (!visits.owner) continue;
    for (const auto& [day, tally] : visits.days) {
      segments.push_back({Subject::of(visits.link), day, pack(catalog_, tally)});
      roll_ups[{Subject::everything(), day}].roll_up(visits.link, tally);
      if (visits.owner == AccountId::nobody) continue;
      roll_ups[{Subject::of(*visits.owner), day}].roll_up(visits.link, tally);
    }
  }
  for (const auto& [key, tally] : roll_ups) {
    segments.push_back({key.first, key.second, pack(catalog_, tally)});
  }
  return segments;
}

}  // namespace tinyhop::visit
