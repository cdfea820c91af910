// Random histories on two instances, checked against a plain list of clicks.

#include <gtest/gtest.h>

#include <map>

#include "support/rapidcheck.hpp"
#include "support/visit_node.hpp"
#include "support/visitors.hpp"

namespace tinyhop::visit {
namespace {

using testing::must;
using testing::VisitNode;

constexpr int model_links = 6;

int any_below(int limit) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, limit));
}

template <class T>
T any_of(std::initializer_list<T> choices) {
  return std::data(choices)[any_below(static_cast<int>(choices.size()))];
}

struct ModelClick {
  LinkId link;
  Instant at;
  bool is_bot;
  PerDimension<std::string> values;
};

class History {
 public:
  History() {
    clock_.set(any_of({Day(std::chrono::year(2027) / 3 / 12), Day(std::chrono::year(2027) / 10 / 1),
                       Day(std::chrono::year(2027) / 10 / 30)}));
    start_ = clock_.now();
    for (auto& node : nodes_) node.emplace(scratch_, clock_, ++writers_);
    for (int id = 1; id <= model_links; ++id) {
      nodes_[0]->add_links(id, id, owners_[LinkId{id}] = AccountId{id % 3});
    }
    must(nodes_[0]->instance.database.write([](db::Transaction& transaction) {
      transaction.sql.run(R"(INSERT INTO link_tags (owner_id, tag, created_at, link_id)
                             SELECT owner_id, 'early', 0, link_id FROM link_totals
                             WHERE link_id <= 4)");
    }));
  }

  void take_a_step() {
    clock_.advance(Duration(1 + any_below(any_of({10, 600'000, 20'000'000}))));
    std::optional<VisitNode>& node = nodes_.at(any_below(2));
    const LinkId link{1 + any_below(model_links)};
    const int kind = any_below(100);
    if (kind < 55) {
      for (int left = 1 + any_below(12); left > 0; --left) click(*node, link);
    } else if (kind < 72) {
      node->journal.loses_answers = any_below(3) == 0;
      std::ignore = node->buffer.flush();
      node->journal.loses_answers = false;
    } else if (kind < 80) {
      must(node->buffer.check_erasures());
      must(node->aggregator.fold_all());
    } else if (kind < 88) {
      fold_one_step(*node);
    } else if (kind < 91) {
      must(node->buffer.flush());
      node.emplace(scratch_, clock_, ++writers_);
    } else if (owners_.contains(link)) {
      change(*node, link, kind);
    }
  }

  void check() {
    for (auto& node : nodes_) node->drain();
    VisitNode& node = *nodes_[0];
    for (const auto& owned : owners_) {
      const LinkId link = owned.first;
      check_totals(link);
      check_report(link, [&](LinkId clicked) { return clicked == link; });
    }
    for (const int owner : {1, 2}) {
      const auto is_owned = [&](LinkId link) { return owners_.at(link) == AccountId{owner}; };
      check_report(Selection{std::to_string(owner)}, is_owned);
      check_report(Selection{std::to_string(owner), "early"},
                   [&](LinkId link) { return is_owned(link) && link <= LinkId{4}; });
    }
    check_report(Selection{}, [](LinkId) { return true; });
    RC_ASSERT(node.number("SELECT count(*) FROM visit_journal") == 0);
  }

 private:
  void click(VisitNode& node, LinkId link) {
    using Browser = std::array<std::string_view, 4>;
    const auto [agent, browser, system, device] =
        any_of<Browser>({{testing::chrome_on_windows, "Chrome", "Windows", "desktop"},
                         {testing::safari_on_iphone, "Safari", "iOS", "mobile"},
                         {testing::firefox_on_android, "Firefox", "Android", "mobile"},
                         {"curl/8"}});
    const std::string host = any_of({"", "a.example", "b.example"});
    const std::string language = any_of({"", "en", "ne"});
    const std::string country = any_of({"", "DE", "NP"});
    const std::string variant = any_of({"", "b"});
    const bool from_qr = any_below(4) == 0;
    node.buffer.record({.link = link,
                        .at = clock_.now(),
                        .from_qr = from_qr,
                        .user_agent = agent,
                        .referrer = host.empty() ? "" : "https://" + host + "/page",
                        .accept_language = language,
                        .country = country,
                        .variant = variant});
    if (!owners_.contains(link)) return;
    clicks_.push_back({link,
                       clock_.now(),
                       browser.empty(),
                       {host, language, std::string(browser), std::string(system), country,
                        std::string(device), from_qr ? "qr" : "link", variant}});
  }

  // What an instance leaves behind if it dies during a fold.
  static void fold_one_step(VisitNode& node) {
    const FoldClaim claim = must(node.folds.claim(any_of({1, 1 << 20})));
    Fold fold(claim.batches, claim.done_through, 1 + any_below(2));
    fold.advance();
    RC_ASSERT(must(node.folds.store_step(claim.number, fold)));
  }

  void change(VisitNode& node, LinkId link, int kind) {
    if (kind < 96) return node.transfer(link, owners_[link] = AccountId{any_below(3)});
    std::erase_if(clicks_, [&](const ModelClick& click) { return click.link == link; });
    if (kind < 99) return node.erase(link);
    node.purge(link);
    owners_.erase(link);
  }

  Query any_query() {
    const auto any_quarter = [&] {
      const auto quarters = static_cast<int>((clock_.now() - start_) / Quarters(1));
      return start_ + Quarters(any_below(quarters + 1));
    };
    Query query{.interval = static_cast<Interval>(any_below(4))};
    if (any_below(2) == 0) query.from = any_quarter();
    if (any_below(2) == 0)
      query.to = std::max(query.from.value_or(start_), any_quarter()) + Quarters(1);
    for (int left = clicks_.empty() ? 0 : any_below(3); left > 0; --left) {
      const int dimension = any_below(dimensions.size());
      query.filter.at(dimension) =
          clicks_[any_below(static_cast<int>(clicks_.size()))].values.at(dimension);
    }
    return query;
  }

  void check_totals(LinkId link) {
    std::array<std::int64_t, 3> expected{};
    for (const ModelClick& click : clicks_) {
      if (click.link != link) continue;
      ++expected[click.is_bot ? 1 : 0];
      if (!click.is_bot) expected[2] = click.at.time_since_epoch().count();
    }
    const auto column = [&](const std::string& name) {
      return nodes_[0]->number("SELECT " + name + " FROM link_totals WHERE link_id = $1", {link});
    };
    RC_ASSERT((std::array{column("clicks"), column("bots"), column("last_visited_at")}) ==
              expected);
  }

  // Both sides become one table of counts, so that a difference shows where it is.
  void check_report(const auto& subject, const auto& includes) {
    const Query query = any_query();
    const std::string zone_name = any_of(
        {"UTC", "America/New_York", "Europe/Berlin", "Asia/Kathmandu", "Australia/Lord_Howe"});
    cctz::time_zone zone;
    RC_ASSERT(cctz::load_time_zone(zone_name, &zone));
    const auto interval_of = [&](Instant at) {
      constexpr std::array formats{"%F %H %z", "%F", "%G-%V", "%Y-%m"};
      return cctz::format(formats.at(static_cast<int>(*query.interval)), at, zone);
    };
    const auto name_of_link = [](LinkId id) { return std::to_string(static_cast<int>(id)); };

    std::map<std::string, std::int64_t> expected{{"clicks", 0}, {"bots", 0}};
    for (const ModelClick& click : clicks_) {
      if (!includes(click.link) || click.at < query.from.value_or(Instant::min()) ||
          click.at >= query.to.value_or(Instant::max())) {
        continue;
      }
      if (click.is_bot) ++expected["bots"];
      const auto passes = [](auto& wanted, auto& value) { return !wanted || wanted == value; };
      if (click.is_bot || !std::ranges::equal(query.filter, click.values, passes)) continue;
      ++expected["clicks"];
      ++expected[interval_of(click.at)];
      if constexpr (!std::is_same_v<decltype(subject), const LinkId&>)
        ++expected[name_of_link(click.link)];
      for (std::size_t place = 0; place < dimensions.size(); ++place) {
        ++expected[std::string(dimensions[place].name) + "=" + click.values[place]];
      }
    }

    const Report report =
        must(nodes_[1]->report(subject, query, must(system::TimeZone::named(zone_name))));
    std::map<std::string, std::int64_t> actual{{"clicks", report.clicks}, {"bots", report.bots}};
    for (const Point& point : report.series) {
      if (point.clicks != 0) actual[interval_of(point.start)] = point.clicks;
    }
    for (const TopLink& link : report.top_links) actual[name_of_link(link.id)] = link.clicks;
    for (std::size_t place = 0; place < dimensions.size(); ++place) {
      for (const Share& share : report.breakdowns[place]) {
        actual[std::string(dimensions[place].name) + "=" + share.value] = share.clicks;
      }
    }
    RC_ASSERT(actual == expected);
  }

  testing::FakeClock clock_;
  testing::Scratch scratch_;
  Instant start_;
  std::int64_t writers_ = 0;
  std::array<std::optional<VisitNode>, 2> nodes_;
  std::map<LinkId, AccountId> owners_;  // Of the links that are not purged.
  std::vector<ModelClick> clicks_;
};

RC_GTEST_PROP(VisitHistories, GiveTheSameAnswersAsAListOfClicks, ()) {
  History history;
  for (int steps = any_below(120); steps > 0; --steps) history.take_a_step();
  history.check();
}

}  // namespace
}  // namespace tinyhop::visit
