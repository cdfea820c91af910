// Packed visits and link options. An input is tried as each of them, and as clicks to be packed.
#include <deque>

#include "domain/link/fields/packed_options.hpp"
#include "domain/redirect/decide.hpp"
#include "domain/visit/record/parked_batch.hpp"
#include "domain/visit/report/report_builder.hpp"
#include "domain/visit/store/fold.hpp"
#include "fuzz/fuzzer.hpp"

namespace tinyhop::visit {
namespace {

struct Click {
  LinkId link;
  Instant at;
  std::string_view profile;

  friend bool operator==(const Click&, const Click&) = default;
};

std::vector<Click> clicks_in(BatchReader reader) {
  std::vector<Click> clicks;
  while (reader.next()) {
    REQUIRE(reader.read(reader.run(), [&](Instant at, std::size_t profile) {
      clicks.push_back({reader.link(), at, reader.profiles().at(profile)});
    }));
  }
  return clicks;
}

// Whatever can be read of a batch, in any dimensions, makes segments that can be read.
void check_stored_batch(const Batch& batch) {
  const std::optional<BatchReader> reader = BatchReader::open(batch.payload);
  if (!reader) return;
  REQUIRE(clicks_in(*reader).size() <= batch.payload.size() / 2);
  Fold fold({&batch, 1}, LinkId::none);
  fold.advance();
  std::vector<LinkVisits> links = fold.count({{LinkId{1}, Erasure{.number = 1}}});
  for (LinkVisits& visits : links) visits.owner = AccountId{1};
  for (const NewSegment& added : fold.segments_of(links)) {
    REQUIRE(is_readable(added.segment.view()));
  }
}

void check_parked_batch(std::string_view bytes) {
  const Batch batch = parked_batch({77, 3}, bytes);
  REQUIRE(batch.id.writer == 77 && batch.id.sequence == 3);
  REQUIRE(batch.is_unreadable || BatchReader::open(batch.payload));
  REQUIRE(bytes.ends_with(batch.payload));
}

void check_new_batch(std::string_view bytes) {
  const std::string unknowns(dimensions.size(), Batch::value_end);
  std::deque<std::string> profiles;
  std::vector<Click> clicks;
  BatchBuilder builder;
  Unpacker in(bytes);
  const ErasureCheck check{in.count(), Instant(Duration(in.count())), Duration(in.count())};
  while (in.more()) {
    Click click{LinkId(in.number_below(INT64_MAX)), Instant(Duration(in.count())), in.text()};
    const bool is_person = !click.profile.empty() && is_storable(click.profile);
    click.profile = profiles.emplace_back(is_person ? std::string(click.profile) + unknowns : "");
    builder.add(click.link, click.at, click.profile);
    clicks.push_back(click);
  }
  if (clicks.empty()) return;
  const Batch batch = builder.seal(check);
  std::ranges::stable_sort(clicks, {}, &Click::link);
  const std::optional<BatchReader> reader = BatchReader::open(batch.payload);
  REQUIRE(reader && reader->erasure_check() == check && clicks_in(*reader) == clicks);
  REQUIRE(batch.clicks == std::ssize(clicks));
  REQUIRE(parked_batch(batch.id, parked_record(batch, check.at)).payload == batch.payload);
}

// The visits of each quarter of an hour, of people and then of bots.
std::array<std::int64_t, 2 * quarters_per_day> timeline_of(const Tally& tally) {
  std::array<std::int64_t, 2 * quarters_per_day> visits{};
  for (const Cell& cell : tally.cells()) {
    visits.at(cell.quarter + (cell.profile == Catalog::bot ? quarters_per_day : 0)) += cell.count;
  }
  return visits;
}

// A segment is refused whole, or survives being packed again.
void check_segment(std::string_view bytes) {
  Unpacker in(bytes);
  Catalog catalog;
  Tally read;
  const SegmentView stored{.summary = in.text(), .detail = in.text()};
  const Query filtered{.filter = {"news.example"}};
  const bool is_answered = ReportBuilder(filtered).add(Day(), stored).has_value();
  if (!unpack(stored, catalog, read)) {
    REQUIRE(read.cells().empty() && read.leaders.entries().empty() && read.unknown_fields.empty());
    return;
  }
  REQUIRE(is_answered);
  // No sum of them may reach the limit of a packed count.
  const auto is_huge = [](const auto& entry) { return entry.count > INT32_MAX / 64; };
  if (std::ranges::any_of(read.cells(), is_huge) ||
      std::ranges::any_of(read.leaders.entries(), is_huge)) {
    return;
  }
  const Segment packed = pack(catalog, read);
  Tally again;
  REQUIRE(unpack(packed.view(), catalog, again));
  REQUIRE(timeline_of(again) == timeline_of(read) && again.unknown_fields == read.unknown_fields);
}

void check_options(std::string_view bytes) {
  const link::Options options = link::unpack_options(bytes);
  REQUIRE(link::unpack_options(link::pack_options(options)) == options);
  const redirect::Entry entry{.target = url::Target::trusted("https://example.com/"),
                              .options = redirect::CompactOptions(options)};
  for (const std::uint32_t lot : {0U, UINT32_MAX}) {
    const redirect::Visitor visitor{.admission = redirect::Admission::granted,
                                    .query = "a=b",
                                    .device = "mobile",
                                    .system = "iOS",
                                    .accept_language = "de-AT",
                                    .country = "DE",
                                    .lot = lot};
    const redirect::Decision decision = redirect::decide(&entry, visitor, Instant());
    const auto* to = std::get_if<redirect::Redirect>(&decision);
    REQUIRE(to == nullptr || (!to->location.empty() && options.unreadable.empty()));
  }
}

void check(std::string_view input) {
  check_stored_batch({.payload = std::string(input)});
  check_parked_batch(input);
  check_new_batch(input);
  check_segment(input);
  check_options(input);
}

}  // namespace
}  // namespace tinyhop::visit

FUZZ(tinyhop::visit::check)
