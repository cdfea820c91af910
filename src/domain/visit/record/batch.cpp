#include "domain/visit/record/batch.hpp"

#include <array>
#include <bitset>
#include <numeric>

#include "domain/base/ascii.hpp"
#include "domain/base/tagged.hpp"
#include "domain/visit/record/dimension.hpp"

namespace tinyhop::visit {
namespace {

constexpr std::uint64_t untagged_batch = 1;
constexpr std::uint64_t tagged_batch = 2;
constexpr std::string_view untagged_dimensions{"\0\1\2\3\4\5\6\7", 8};

namespace batch_tag {
constexpr tagged::Tag start{1, tagged::IfUnknown::refuse};
constexpr tagged::Tag dimensions{2, tagged::IfUnknown::refuse};
constexpr tagged::Tag profiles{3, tagged::IfUnknown::refuse};
constexpr tagged::Tag erasure_check{4, tagged::IfUnknown::refuse};
constexpr tagged::Tag runs{5, tagged::IfUnknown::refuse};  // Last, to show a cut batch.
}  // namespace batch_tag

constexpr std::size_t weight_of_a_batch = 256;
constexpr std::size_t weight_of_a_profile = 300;

std::string packed_dimensions() {
  std::string out;
  for (const Dimension& dimension : dimensions) out.push_back(static_cast<char>(dimension.number));
  return out;
}

std::string packed_profiles(const Dictionary& profiles) {
  std::string out;
  for (std::size_t number = 0; number < profiles.size(); ++number) put_text(out, profiles[number]);
  return out;
}

std::string packed_check(const ErasureCheck& check) {
  std::string out;
  put_number(out, check.latest);
  put_number(out, check.at.time_since_epoch().count());
  put_number(out, check.age.count());
  return out;
}

}  // namespace

void BatchBuilder::add(LinkId link, Instant at, std::string_view profile) {
  const auto milliseconds = static_cast<std::uint64_t>(at.time_since_epoch().count());
  clicks_.push_back({static_cast<std::uint64_t>(link), milliseconds & 0xfff'ffff'ffff,
                     profiles_.number_of(profile) & 0xf'ffff});
}

// A radix sort: several times quicker than comparing, and it keeps each link's clicks in order.
void BatchBuilder::sort_by_link() {
  constexpr int digit_bits = 10;
  constexpr std::size_t radix = 1 << digit_bits;
  const std::uint64_t highest = std::ranges::max(clicks_, {}, &Click::link).link;
  std::vector<Click> sorted(clicks_.size());
  for (int shift = 0; shift < 64 && (highest >> shift) != 0; shift += digit_bits) {
    std::array<std::uint32_t, radix> places{};
    for (const Click& click : clicks_) ++places[(click.link >> shift) % radix];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const Click& click : clicks_) sorted[places[(click.link >> shift) % radix]++] = click;
    std::ranges::copy(sorted, clicks_.begin());
  }
}

std::string BatchBuilder::packed_runs(std::uint64_t start, std::int64_t& links) {
  sort_by_link();
  std::string out;
  std::string run;
  std::uint64_t link = 0;
  for (auto click = clicks_.begin(); click != clicks_.end(); ++links) {
    put_number(out, click->link - link);
    link = click->link;
    run.clear();
    for (std::uint64_t before = start; click != clicks_.end() && click->link == link; ++click) {
      const std::uint64_t at = click->at;
      put_number(run, at >= before ? 2 * (at - before) : 2 * (before - at) + 1);
      put_number(run, click->profile);
      before = at;
    }
    put_text(out, run);
  }
  return out;
}

Batch BatchBuilder::seal(const std::optional<ErasureCheck>& check) {
  Batch batch{.clicks = std::ssize(clicks_)};
  std::string& out = batch.payload;
  const std::uint64_t start = clicks_.front().at;
  put_number(out, tagged_batch);
  tagged::put(out, batch_tag::start, start);
  tagged::put(out, batch_tag::dimensions, packed_dimensions());
  tagged::put(out, batch_tag::profiles, packed_profiles(profiles_));
  if (check) tagged::put(out, batch_tag::erasure_check, packed_check(*check));
  tagged::put(out, batch_tag::runs, packed_runs(start, batch.links));
  out.shrink_to_fit();
  batch.weight = static_cast<std::int64_t>(weight_of_a_batch + out.size() +
                                           weight_of_a_profile * profiles_.size());
  profiles_.clear();
  clicks_.clear();
  return batch;
}

std::optional<BatchReader> BatchReader::open(std::string_view payload) {
  BatchReader reader;
  Unpacker in(payload);
  const std::uint64_t version = in.number_below(UINT64_MAX);
  const bool is_read = version == untagged_batch
                           ? reader.read_untagged(in)
                           : version == tagged_batch && reader.read_fields(in.rest());
  if (!is_read || !reader.in_.more() || !reader.has_sound_profiles()) return std::nullopt;

  BatchReader trial = reader;
  while (trial.next()) {
    if (!trial.read(trial.run(), [](Instant, std::size_t) {})) return std::nullopt;
  }
  if (trial.in_.damaged()) return std::nullopt;
  return reader;
}

bool BatchReader::read_untagged(Unpacker in) {
  dimension_order_ = untagged_dimensions;
  start_ = in.number_below(time_limit);
  for (std::size_t left = in.length(); left > 0; --left) profiles_.push_back(in.text());
  in_ = in;
  return !in.damaged();
}

bool BatchReader::read_fields(std::string_view fields) {
  tagged::Reader field(fields);
  bool has_start = false;
  while (field.next()) {
    switch (field.tag()) {
      case batch_tag::start.number:
        start_ = field.number_below(time_limit);
        has_start = true;
        break;
      case batch_tag::dimensions.number: dimension_order_ = field.text(); break;
      case batch_tag::profiles.number: {
        Unpacker in(field.text());
        while (in.more()) profiles_.push_back(in.text());
        field.require(!in.damaged());
        break;
      }
      case batch_tag::erasure_check.number: {
        Unpacker in(field.text());
        check_ = {in.count(), Instant(Duration(in.number_below(time_limit))), Duration(in.count())};
        field.require(!in.damaged());
        break;
      }
      case batch_tag::runs.number: in_ = Unpacker(field.text()); break;
      default: field.unknown();
    }
  }
  return !field.damaged() && has_start;
}

// What passes here must make a segment that can be read in its turn.
bool BatchReader::has_sound_profiles() const {
  std::bitset<dimension_numbers> named;
  for (const char dimension : dimension_order_) named.set(static_cast<DimensionNumber>(dimension));
  const auto is_sound = [&](std::string_view profile) {
    if (profile.empty()) return true;
    std::size_t values = 0;
    for (; !profile.empty(); ++values) {
      if (!is_storable(ascii::take_until(profile, Batch::value_end))) return false;
    }
    return values == dimension_order_.size();
  };
  return named.count() == dimension_order_.size() && std::ranges::all_of(profiles_, is_sound);
}

bool BatchReader::next() {
  if (!in_.more()) return false;
  link_ += in_.number_below(INT64_MAX - link_);
  run_ = in_.text();
  return !in_.damaged();
}

}  // namespace tinyhop::visit
