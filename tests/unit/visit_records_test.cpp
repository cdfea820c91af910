// Batches and segments that an older or a newer version wrote.

#include "support/visit_records.hpp"

#include <gmock/gmock.h>

#include <map>

#include "domain/visit/record/parked_batch.hpp"
#include "domain/visit/report/report_builder.hpp"
#include "domain/visit/store/long_tail.hpp"
#include "domain/visit/store/segment_sum.hpp"
#include "infra/system/time_zone.hpp"
#include "support/results.hpp"

namespace tinyhop::visit {
namespace {

using tagged::IfUnknown;
using testing::batch_in_dimensions;
using testing::folded;
using testing::future_field;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using Figures = std::map<std::string, std::int64_t>;

constexpr Day new_year = std::chrono::year(2027) / 1 / 1;
constexpr DimensionNumber future_dimension = 200;

Figures figures_of(const Segment& segment, const Filter& filter = {}) {
  const Query query{.filter = filter};
  ReportBuilder builder(query);
  EXPECT_TRUE(builder.add(new_year, segment.view()));
  const Report report = testing::must(builder.report(system::TimeZone(), new_year, new_year));
  Figures figures{{"clicks", report.clicks}, {"bots", report.bots}};
  for (std::size_t place = 0; place < dimensions.size(); ++place) {
    for (const Share& share : report.breakdowns[place]) {
      figures[std::string(dimensions[place].name) + "=" + share.value] = share.clicks;
    }
  }
  return figures;
}

// What a version that knows the dimension would read.
Figures future_values_in(const Segment& segment) {
  Summary summary;
  EXPECT_TRUE(summary.read(segment.summary) && is_readable(segment.view()));
  Figures figures;
  for (const Summary::Entry& label : summary.labels) {
    if (label.dimension() == future_dimension) figures[std::string(label.value())] = label.clicks;
  }
  return figures;
}

Segment merge_of(std::initializer_list<Segment> segments) {
  SegmentSum sum;
  for (const Segment& segment : segments) EXPECT_TRUE(sum.add(segment));
  return sum.packed();
}

Filter filter_by(DimensionNumber dimension, std::string value) {
  Filter filter;
  filter.at(place_of(dimension)) = std::move(value);
  return filter;
}

TEST(VisitRecords, OfTheFirstReleaseReadWhole) {
  const Figures expected{
      {"clicks", 4},          {"bots", 1},           {"referrer=news.example", 2},
      {"referrer=", 2},       {"language=de", 2},    {"language=en", 2},
      {"browser=Firefox", 2}, {"browser=Chrome", 2}, {"system=Android", 2},
      {"system=Windows", 2},  {"country=DE", 2},     {"country=", 2},
      {"device=mobile", 2},   {"device=desktop", 2}, {"source=qr", 2},
      {"source=link", 2},     {"variant=b", 2},      {"variant=", 2}};
  const Batch parked = parked_batch({77, 3}, testing::released::parked_batch());
  EXPECT_EQ(parked.payload, testing::released::batch());
  EXPECT_EQ(std::tuple(parked.clicks, parked.links, parked.is_unreadable), std::tuple(5, 2, false));

  const Segment stored = testing::released::segment();
  for (const Segment& segment : {stored, merge_of({stored}), folded(parked).back().segment}) {
    EXPECT_THAT(figures_of(segment), IsSupersetOf(expected));
    EXPECT_THAT(figures_of(segment, filter_by(4, "de")),
                IsSupersetOf(Figures{{"clicks", 2}, {"variant=b", 2}}));
    Summary summary;
    ASSERT_TRUE(summary.read(segment.summary));
    using ::testing::FieldsAre;
    EXPECT_THAT(summary.timeline, ::testing::ElementsAre(FieldsAre(0, 2, 0), FieldsAre(1, 2, 1)));
    EXPECT_THAT(summary.leaders,
                ::testing::ElementsAre(FieldsAre(LinkId{1}, 3), FieldsAre(LinkId{300}, 1)));
  }
}

Segment with_fewer_dimensions() {
  return folded(batch_in_dimensions({0, 4}, {"a.example\tDE\t", "\tNP\t"}, new_year))[0].segment;
}

Segment with_more_dimensions() {
  const std::vector<std::string> profiles{"São Paulo\ta.example\tqr\t", "Bonn\ta.example\tlink\t",
                                          "Bonn\tb.example\tlink\t"};
  return folded(batch_in_dimensions({future_dimension, 0, 6}, profiles, new_year))[0].segment;
}

TEST(VisitRecords, AreUnknownInADimensionThatTheyLack) {
  const Segment fewer = with_fewer_dimensions();
  const Figures expected{{"clicks", 2}, {"country=NP", 1}, {"source=", 2}, {"language=", 2}};
  EXPECT_THAT(figures_of(fewer), IsSupersetOf(expected));
  EXPECT_THAT(figures_of(fewer, filter_by(6, "")), IsSupersetOf(expected));
  EXPECT_EQ(figures_of(fewer, filter_by(6, "qr"))["clicks"], 0);
}

TEST(VisitRecords, WithFewerAndWithMoreDimensionsSurviveAMerge) {
  const Segment more = with_more_dimensions();
  EXPECT_THAT(figures_of(more, filter_by(0, "a.example")),
              IsSupersetOf(Figures{{"clicks", 2}, {"source=qr", 1}, {"source=link", 1}}));

  const Segment all = merge_of({with_fewer_dimensions(), more, testing::released::segment()});
  EXPECT_THAT(figures_of(all), IsSupersetOf(Figures{{"clicks", 9},
                                                    {"referrer=a.example", 3},
                                                    {"country=DE", 3},
                                                    {"source=", 2},
                                                    {"source=qr", 3},
                                                    {"browser=", 5}}));
  EXPECT_EQ(future_values_in(all), (Figures{{"São Paulo", 1}, {"Bonn", 2}, {"", 6}}));

  SegmentSum less;
  ASSERT_TRUE(less.add(all) && less.subtract_link(LinkId{1}, with_fewer_dimensions()));
  EXPECT_EQ(future_values_in(less.packed()), (Figures{{"São Paulo", 1}, {"Bonn", 2}, {"", 4}}));
}

TEST(VisitRecords, LoseAFutureDimensionToRetentionAndKeepItBounded) {
  SegmentSum old;
  ASSERT_TRUE(old.add(with_more_dimensions()));
  old.strip();
  EXPECT_EQ(future_values_in(old.packed()), (Figures{{"other", 3}}));

  std::vector<std::string> towns;
  while (towns.size() < 2000) towns.push_back(std::to_string(towns.size()) + "\t");
  const Segment busy = folded(batch_in_dimensions({future_dimension}, towns, new_year))[0].segment;
  EXPECT_LE(future_values_in(busy).size(), max_values_per_dimension);
  EXPECT_EQ(figures_of(busy)["clicks"], 2000);
}

TEST(VisitRecords, KeepAnOptionalFieldThroughEveryRewrite) {
  const std::string field = future_field(IfUnknown::keep);
  Batch batch = batch_in_dimensions({0}, {"a.example\t"}, new_year);
  batch.payload += field;
  const Segment plain = folded(batch).at(0).segment;
  Segment segment = plain;
  segment.summary += field;

  SegmentSum sum;
  ASSERT_TRUE(sum.add(merge_of({segment, plain})) && sum.subtract_link(LinkId{1}, plain));
  sum.strip();
  EXPECT_THAT(sum.packed().summary, HasSubstr(field));
  EXPECT_EQ(figures_of(sum.packed())["clicks"], 1);
}

TEST(VisitRecords, AreRefusedForAnEssentialFieldOrANewerVersion) {
  Batch batch = batch_in_dimensions({0}, {"a.example\t"}, new_year);
  Segment segment = folded(batch).at(0).segment;
  const std::string field = future_field(IfUnknown::refuse);
  EXPECT_FALSE(BatchReader::open(batch.payload + field));
  EXPECT_FALSE(is_readable({segment.summary + field, segment.detail}));
  ++batch.payload.front();
  ++segment.summary.front();
  EXPECT_FALSE(BatchReader::open(batch.payload));
  EXPECT_FALSE(is_readable(segment.view()));
}

TEST(VisitRecords, AreRefusedWhereverTheyAreCutShort) {
  const Query filtered{.filter = filter_by(0, "news.example")};
  for (const Segment& whole : {testing::released::segment(), with_more_dimensions()}) {
    const auto [summary, detail] = whole.view();
    std::vector<SegmentView> cuts;
    cuts.reserve(summary.size() + detail.size());
    for (std::size_t at = 0; at < summary.size(); ++at)
      cuts.push_back({summary.substr(0, at), detail});
    for (std::size_t at = 0; at < detail.size(); ++at)
      cuts.push_back({summary, detail.substr(0, at)});
    for (const SegmentView cut : cuts) {
      EXPECT_FALSE(is_readable(cut));
      EXPECT_FALSE(ReportBuilder(filtered).add(new_year, cut));
    }
  }
  const std::string batch = batch_in_dimensions({0}, {"a\t", "b\t"}, new_year).payload;
  for (std::size_t at = 0; at < batch.size(); ++at) {
    EXPECT_FALSE(BatchReader::open(batch.substr(0, at))) << at;
  }
}

TEST(VisitRecords, ThatAreDamagedWhileParkedKeepTheirBytes) {
  const std::string record = testing::released::parked_batch().substr(0, 40);
  const Batch batch = parked_batch({77, 3}, record);
  EXPECT_TRUE(batch.is_unreadable);
  EXPECT_EQ(batch.payload, record);
}

}  // namespace
}  // namespace tinyhop::visit
