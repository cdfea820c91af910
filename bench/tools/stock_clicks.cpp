// Gives a database's first link a year of clicks, through the server's own buffer and fold, and
// writes the same clicks to a new database as a row each.
//
//   stock_clicks database=FILE rows=NEW_FILE clicks=N
#include <random>

#include "domain/visit/record/visit_buffer.hpp"
#include "infra/db/open.hpp"
#include "infra/db/repos/visit/db_fold_repo.hpp"
#include "infra/db/repos/visit/db_journal_repo.hpp"
#include "infra/log/stream_log.hpp"
#include "infra/system/system_clock.hpp"
#include "tools/program.hpp"

namespace tinyhop::bench {
namespace {

constexpr std::chrono::days stocked_period{365};
constexpr std::int64_t clicks_per_fold = 1000;

template <class T>
T or_throw(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message());
  return *std::move(result);
}

// Each trait is drawn on its own and has a long tail, which makes for more combinations than real
// visitors do: 2,000 referrers, 150 countries, 40 languages and 15 agents.
class Crowd {
 public:
  // Valid until the next call.
  visit::Hit next(LinkId link, Instant at) {
    constexpr std::array platforms{"Linux; Android 14; Mobile", "iPhone; CPU iPhone OS 18_1",
                                   "Windows NT 10.0", "Macintosh", "X11; Linux x86_64"};
    constexpr std::array browsers{"Chrome/131.0", "Firefox/133.0", "Edg/131.0"};
    agent_ =
        std::string("Mozilla/5.0 (") + platforms.at(rank(5)) + ") Gecko/1 " + browsers.at(rank(3));
    const std::size_t site = rank(2000);
    referrer_ = site == 0 ? "" : "https://site" + std::to_string(site) + ".example/";
    country_ = two_letters(rank(150));
    language_ = two_letters(rank(40));
    return {.link = link,
            .at = at,
            .user_agent = agent_,
            .referrer = referrer_,
            .accept_language = language_,
            .country = country_};
  }

 private:
  // From 0 to `count - 1`. Half of all draws are 0, and the chance falls with the square.
  std::size_t rank(std::size_t count) {
    std::uniform_real_distribution<double> share(1.0 / static_cast<double>(count + 1), 1);
    return std::min(count - 1, static_cast<std::size_t>(1 / share(engine_)) - 1);
  }

  // `DE` comes first.
  static std::string two_letters(std::size_t rank) {
    return {static_cast<char>('D' + rank / 22), static_cast<char>('E' + rank % 22)};
  }

  std::mt19937_64 engine_{1};
  std::string agent_;
  std::string referrer_;
  std::string country_;
  std::string language_;
};

std::unique_ptr<db::Connection> create_row_table(db::Driver& driver) {
  auto rows = driver.connect(db::Driver::Use::writing);
  rows->run_script(R"(
      PRAGMA journal_mode = OFF;
      CREATE TABLE clicks (link INTEGER, at INTEGER, referrer TEXT, language TEXT, browser TEXT,
                           system TEXT, country TEXT, device TEXT);
      CREATE INDEX clicks_by_link ON clicks (link, at);)");
  return rows;
}

std::string stock(const Arguments& arguments) {
  log::StreamLog log(LogLevel::warn, "text");
  const system::SystemClock clock;
  const auto driver_of = [&](const std::string& name, db::IfMissing if_missing) {
    return or_throw(db::open_driver("sqlite:" + arguments.text(name), if_missing, log));
  };
  ChangeHub changes;
  db::Database database(driver_of("database", db::IfMissing::fail), changes, clock, log);
  db::DbJournalRepo journal(database, clock);
  visit::UnreadableVisits unreadable(log);
  db::DbFoldRepo folds(database, clock, unreadable);
  visit::VisitBuffer buffer(journal, clock, log, {});
  visit::ClickAggregator aggregator(folds, clock, log, unreadable);
  const auto rows_driver = driver_of("rows", db::IfMissing::create);
  const auto rows = create_row_table(*rows_driver);
  const LinkId link = or_throw(database.read([](db::Connection& sql) {
    return sql.one("SELECT min(id) FROM links", {}, db::first_column<LinkId>).value();
  }));

  Crowd crowd;
  visit::VisitorClassifier classifier(nullptr);
  const std::int64_t clicks = arguments.integer("clicks");
  const Instant start = clock.now() - stocked_period;
  rows->run("BEGIN");
  for (std::int64_t done = 1; done <= clicks; ++done) {
    const visit::Hit hit = crowd.next(link, start + Duration(stocked_period) * done / clicks);
    buffer.record(hit);
    db::Params row{hit.link, hit.at};
    for (std::string_view profile = classifier.profile_of(hit); row.size() < 8;) {
      row.emplace_back(ascii::take_until(profile, visit::Batch::value_end));
    }
    rows->run("INSERT INTO clicks VALUES ($1, $2, $3, $4, $5, $6, $7, $8)", row);
    if (done % clicks_per_fold == 0 || done == clicks) {
      or_throw(buffer.flush());
      or_throw(aggregator.fold_all());
    }
  }
  rows->run("COMMIT");
  return R"({"link":)" + std::to_string(static_cast<std::int64_t>(link)) + "}";
}

}  // namespace
}  // namespace tinyhop::bench

int main(int argc, char** argv) {
  return tinyhop::bench::run_program(argc, argv, tinyhop::bench::stock);
}
