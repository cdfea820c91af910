#include "domain/visit/store/segment.hpp"

#include "domain/base/tagged.hpp"
#include "domain/visit/store/long_tail.hpp"

namespace tinyhop::visit {
namespace {

constexpr std::uint64_t untagged_segment = 1;
constexpr std::uint64_t tagged_segment = 2;

namespace segment_tag {
constexpr tagged::Tag timeline{1, tagged::IfUnknown::refuse};
constexpr tagged::Tag leaders{2, tagged::IfUnknown::refuse};
constexpr tagged::Tag labels{3, tagged::IfUnknown::refuse};
constexpr tagged::Tag detail_size{4, tagged::IfUnknown::refuse};  // Last, to show a cut summary.
}  // namespace segment_tag

constexpr std::size_t max_leaders = 128;

std::string packed_timeline(std::span<const Cell> cells) {
  std::array<Summary::QuarterCount, quarters_per_day> counts{};
  for (const Cell& cell : cells) {
    Summary::QuarterCount& visits = counts[cell.quarter];
    visits.quarter = cell.quarter;
    (cell.profile == Catalog::bot ? visits.bots : visits.clicks) += cell.count;
  }
  std::string out;
  for (const Summary::QuarterCount& visits : counts) {
    if (visits.clicks + visits.bots == 0) continue;
    put_number(out, visits.quarter);
    put_number(out, visits.clicks);
    put_number(out, visits.bots);
  }
  return out;
}

std::string packed_leaders(const Counter<LinkId>& leaders) {
  std::string out;
  for (const auto& [link, clicks] : leaders.top(max_leaders)) {
    put_number(out, static_cast<std::uint64_t>(link));
    put_number(out, clicks);
  }
  return out;
}

std::string packed_labels(const Catalog& catalog, const Counter<Label>& labels) {
  std::string out;
  for (const auto& [label, clicks] : labels.entries()) {
    const std::string_view value = catalog.value_of(label);
    put_number(out, 1 + value.size());
    out.push_back(static_cast<char>(Catalog::dimension_of(label)));
    out.append(value);
    put_number(out, clicks);
  }
  return out;
}

// By rising number. One in which everybody is unknown is left out, and so takes no room.
std::vector<DimensionNumber> dimensions_among(const Catalog& catalog, std::span<const Cell> cells) {
  DimensionSet used;
  std::uint32_t last = Catalog::bot;
  for (const Cell& cell : cells) {
    if (cell.profile == last || cell.profile == Catalog::bot) continue;
    last = cell.profile;
    for (const Label label : catalog.profile(last)) used.set(Catalog::dimension_of(label));
  }
  std::vector<DimensionNumber> numbers;
  numbers.reserve(used.count());
  for (std::size_t number = 0; !used.none(); ++number) {
    if (used[number]) numbers.push_back(static_cast<DimensionNumber>(number));
    used.reset(number);
  }
  return numbers;
}

// Returns the labels that it used, in the order in which it numbered them.
Counter<Label> put_detail(std::string& out, const Catalog& catalog, std::span<const Cell> cells) {
  const std::vector<DimensionNumber> used = dimensions_among(catalog, cells);
  Counter<Label> labels;
  std::string run;
  for (auto cell = cells.begin(); cell != cells.end() && cell->profile != Catalog::bot;) {
    const std::uint32_t profile = cell->profile;
    std::int64_t clicks = 0;
    run.clear();
    for (; cell != cells.end() && cell->profile == profile; ++cell) {
      put_number(run, cell->quarter);
      put_number(run, cell->count);
      clicks += cell->count;
    }
    Profile left = catalog.profile(profile);
    for (const DimensionNumber dimension : used) {
      const bool is_known = !left.empty() && Catalog::dimension_of(left.front()) == dimension;
      put_number(out, labels.add(is_known ? left.front() : Catalog::unknown_in(dimension), clicks));
      if (is_known) left = left.subspan(1);
    }
    put_text(out, run);
  }
  return labels;
}

// Whether the detail adds up to the summary, in each quarter of an hour and for each label.
bool detail_agrees(const Summary& summary, std::string_view detail) {
  std::array<std::int64_t, quarters_per_day> by_quarter{};
  for (const Summary::QuarterCount& visits : summary.timeline)
    by_quarter[visits.quarter] += visits.clicks;
  std::vector<std::int64_t> by_label(summary.labels.size());
  bool is_in_order = true;
  const bool is_whole = summary.read_detail(
      detail,
      [&](Summary::Places places) {
        const auto dimension = [&](auto place) { return summary.labels[place].dimension(); };
        is_in_order &=
            std::ranges::adjacent_find(places, std::greater_equal(), dimension) == places.end();
        return true;
      },
      [&](Summary::Places places, std::uint32_t quarter, std::int64_t clicks) {
        by_quarter[quarter] -= clicks;
        for (const std::uint32_t place : places) by_label[place] += clicks;
      });
  return is_whole && is_in_order && by_quarter == decltype(by_quarter){} &&
         std::ranges::equal(by_label, summary.labels, {}, {}, &Summary::Entry::clicks);
}

}  // namespace

Segment pack(Catalog& catalog, const Tally& tally) {
  const std::vector<Cell> cells = without_long_tail(catalog, tally.cells());
  Segment segment{.cells = std::ssize(cells)};
  const Counter<Label> labels = put_detail(segment.detail, catalog, cells);
  std::string& out = segment.summary;
  const auto put_list = [&](tagged::Tag tag, std::string_view list) {
    if (!list.empty()) tagged::put(out, tag, list);
  };
  put_number(out, tagged_segment);
  put_list(segment_tag::timeline, packed_timeline(cells));
  put_list(segment_tag::leaders, packed_leaders(tally.leaders));
  put_list(segment_tag::labels, packed_labels(catalog, labels));
  out += tally.unknown_fields;
  tagged::put(out, segment_tag::detail_size, segment.detail.size());
  return segment;
}

bool unpack(SegmentView segment, Catalog& catalog, Tally& tally) {
  Summary summary;
  if (!summary.read(segment.summary) || !detail_agrees(summary, segment.detail)) return false;
  for (const auto& visits : summary.timeline)
    tally.add({Catalog::bot, visits.quarter, visits.bots});
  for (const auto& [link, clicks] : summary.leaders) tally.leaders.add(link, clicks);
  tally.unknown_fields += summary.unknown_fields;

  std::vector<Label> labels;
  labels.reserve(summary.labels.size());
  for (const auto& entry : summary.labels) {
    labels.push_back(catalog.label(entry.dimension(), entry.value()));
  }
  std::vector<Label> profile(summary.dimensions.count());
  std::uint32_t current = 0;
  return summary.read_detail(
      segment.detail,
      [&](Summary::Places places) {
        std::ranges::transform(places, profile.begin(), [&](auto place) { return labels[place]; });
        current = catalog.number_of_profile(profile);
        return true;
      },
      [&](Summary::Places, std::uint32_t quarter, std::int64_t clicks) {
        tally.add({current, quarter, clicks});
      });
}

bool is_readable(SegmentView segment) {
  Summary summary;
  return summary.read(segment.summary) && detail_agrees(summary, segment.detail);
}

bool Summary::read(std::string_view bytes) {
  timeline.clear();
  leaders.clear();
  labels.clear();
  unknown_fields.clear();
  dimensions.reset();
  clicks = 0;
  detail_size_.reset();

  Unpacker in(bytes);
  const std::uint64_t version = in.number_below(UINT64_MAX);
  if (version == untagged_segment) return read_untagged(in);
  return version == tagged_segment && read_fields(in.rest());
}

bool Summary::read_untagged(Unpacker in) {
  for (const auto read_item :
       {&Summary::read_quarter, &Summary::read_leader, &Summary::read_label}) {
    for (std::size_t left = in.length(); left > 0 && !in.damaged(); --left) (this->*read_item)(in);
  }
  return !in.damaged() && !in.more();
}

bool Summary::read_fields(std::string_view fields) {
  tagged::Reader field(fields);
  const auto read_list = [&](void (Summary::*read_item)(Unpacker&)) {
    Unpacker in(field.text());
    while (in.more()) (this->*read_item)(in);
    field.require(!in.damaged());
  };
  while (field.next()) {
    switch (field.tag()) {
      case segment_tag::timeline.number: read_list(&Summary::read_quarter); break;
      case segment_tag::leaders.number: read_list(&Summary::read_leader); break;
      case segment_tag::labels.number: read_list(&Summary::read_label); break;
      case segment_tag::detail_size.number: detail_size_ = field.number_below(SIZE_MAX); break;
      default: unknown_fields += field.unknown();
    }
  }
  return !field.damaged() && detail_size_;
}

void Summary::read_quarter(Unpacker& in) {
  const QuarterCount visits{static_cast<std::uint32_t>(in.number_below(quarters_per_day)),
                            in.count(), in.count()};
  in.require(timeline.empty() || timeline.back().quarter < visits.quarter);
  timeline.push_back(visits);
  clicks += visits.clicks;
}

void Summary::read_leader(Unpacker& in) {
  leaders.push_back({static_cast<LinkId>(in.number_below(INT64_MAX)), in.count()});
}

void Summary::read_label(Unpacker& in) {
  const Entry entry{in.text(), in.count()};
  in.require(!entry.text.empty() && is_storable(entry.value()));
  if (in.damaged()) return;
  labels.push_back(entry);
  dimensions.set(entry.dimension());
}

}  // namespace tinyhop::visit
