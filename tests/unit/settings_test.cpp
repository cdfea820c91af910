#include <boost/json/parse.hpp>
#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "app/settings/describe.hpp"
#include "app/settings/load.hpp"
#include "app/settings/usable_cores.hpp"
#include "support/results.hpp"

namespace tinyhop::app {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::message_of;
using testing::must;
using ::testing::Not;
using ::testing::StartsWith;

class SettingsTest : public ::testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(folder); }

  std::string write(const std::string& name, std::string_view content) {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << content;
    return folder / name;
  }

  Result<Settings> load(Sources sources) {
    sources.system_file = folder / "system.toml";
    return load_settings(sources);
  }
  Result<Settings> set(const std::string& assignment) { return load({.overrides = {assignment}}); }
  Result<Settings> from_variable(const std::string& entry) {
    return load({.environment = {entry}});
  }
  Result<Settings> from_toml(std::string_view text) { return load({write("a.toml", text)}); }

  const std::filesystem::path folder =
      ::testing::TempDir() + "tinyhop-settings-" + std::to_string(getpid());
};

TEST_F(SettingsTest, AnIdleConnectionOutlastsTheKeepAliveOfGooglesBalancer) {
  EXPECT_GT(must(load({})).server.idle_timeout, 600s);
}

TEST_F(SettingsTest, DefaultsAreClosedToStrangersAndLetNoLinkDie) {
  const auto settings = must(load({}));
  EXPECT_EQ(settings.server.listen.to_string(), "127.0.0.1:8080");
  EXPECT_EQ(settings.server.threads, usable_cores());
  EXPECT_FALSE(settings.access.anonymous);
  EXPECT_TRUE(settings.limits.enabled);
  EXPECT_EQ(settings.links.default_lifetime, std::nullopt);
  EXPECT_THAT(settings.links.allowed_schemes, ElementsAre("http", "https"));
  EXPECT_EQ(settings.cache.size, 128 << 20);
  EXPECT_EQ(settings.log.level, LogLevel::info);
}

TEST_F(SettingsTest, EachSourceOverridesTheOneBefore) {
  const auto settings = must(load({
      write("a.toml", "[cache]\nsize = 1024\nttl = '1s'\nnegative_ttl = '1s'"),
      {"PATH=/bin", "TINYHOP_CACHE_TTL=2s", "TINYHOP_CACHE_NEGATIVE_TTL=2s"},
      {"cache.negative_ttl=3s"},
  }));
  EXPECT_EQ(settings.cache.size, 1024);
  EXPECT_EQ(settings.cache.ttl, 2s);
  EXPECT_EQ(settings.cache.negative_ttl, 3s);
}

TEST_F(SettingsTest, TheSystemFileIsReadUnlessAnotherIsNamed) {
  write("system.toml", "access.anonymous = true");
  EXPECT_TRUE(must(load({})).access.anonymous);
  EXPECT_FALSE(must(from_toml("")).access.anonymous);
  EXPECT_THAT(message_of(load({folder / "missing.toml"})), HasSubstr("No such file"));
  EXPECT_THAT(message_of(load({folder})), HasSubstr("Is a directory"));
  EXPECT_THAT(message_of(from_toml(std::string(2 << 20, '\n'))), HasSubstr("larger than 1MB"));
}

TEST_F(SettingsTest, ReadsEveryUnitOfTime) {
  const auto flush = [&](const std::string& text) {
    return must(set("visits.flush_interval=" + text)).visits.flush_interval;
  };
  const auto lifetime = [&](const std::string& text) {
    return must(set("links.default_lifetime=" + text)).links.default_lifetime;
  };
  EXPECT_EQ(flush("0"), 0ms);
  EXPECT_EQ(flush("250ms"), 250ms);
  EXPECT_EQ(flush("5m"), 5min);
  EXPECT_EQ(lifetime("2h"), 2h);
  EXPECT_EQ(lifetime("7d"), 7 * 24h);
  EXPECT_EQ(lifetime("4w"), 28 * 24h);
  EXPECT_EQ(lifetime("5y"), 5 * 365 * 24h);
  EXPECT_EQ(lifetime("none"), std::nullopt);
}

TEST_F(SettingsTest, ListsAreArraysOrCommaSeparated) {
  EXPECT_THAT(must(from_toml("links.allowed_schemes = ['HTTPS', 'mailto']")).links.allowed_schemes,
              ElementsAre("https", "mailto"));
  EXPECT_THAT(must(set("server.trusted_proxies=10.0.0.0/8, ::1")).server.trusted_proxies,
              ElementsAre("10.0.0.0/8", "::1"));
  EXPECT_THAT(message_of(from_toml("cache.ttl = ['5m']")), HasSubstr("must be a duration"));
}

TEST_F(SettingsTest, TheBaseUrlLosesItsTrailingSlash) {
  EXPECT_EQ(must(set("server.base_url=https://S.example/Go/")).server.base_url,
            "https://s.example/Go");
  EXPECT_EQ(must(set("server.base_url=http://[::1]:80/")).server.base_url, "http://[::1]:80");
}

TEST_F(SettingsTest, ABadValueIsRefusedByKey) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> cases{
      {"server.listen", {"", "8080", "127.0.0.1:65536"}},
      {"server.base_url",
       {"/", "s.example", "ftp://s.example", "https://", "https://s.example/?a",
        "https://s.example#a", "https://u:p@s.example", "https://s.example:x",
        "https://s.example/../a", "https://a b"}},
      {"server.threads", {"0", "-1", "many"}},
      {"server.trusted_proxies", {"proxy", "10.0.0.0/33", "10.0.0.0/", "::1,,::2"}},
      {"server.cors_origins", {"app.example", "https://app.example/"}},
      {"database.url", {"", "sqlite:", "mysql://db"}},
      {"access.anonymous", {"", "yes"}},
      {"generator.type", {"", "uuid"}},
      {"generator.length", {"0", "33", "7.0"}},
      {"links.default_lifetime", {"0", "5", "-1d", "101y", "9223372036854775807y"}},
      {"links.allowed_schemes", {"", "http,JavaScript", "data", "vbscript", "file", "https://"}},
      {"links.allowed_domains", {"https://example.org", "*.example.org", ".example.org", "a..b"}},
      {"cache.size", {"MB", "1.5GB", "2TB"}},
      {"visits.country_header", {"A: b"}},
      {"log.level", {"loud"}},
  };
  for (const auto& [key, values] : cases) {
    for (const auto& value : values) {
      EXPECT_THAT(message_of(set((key + "=").append(value))), StartsWith(key + ": must ")) << value;
    }
  }
}

TEST_F(SettingsTest, AnErrorSaysWhereTheValueCameFrom) {
  const std::string error = "generator.length: must be a number from 1 to 32 (from ";
  EXPECT_EQ(message_of(set("generator.length=0")), error + "--set)");
  EXPECT_EQ(message_of(from_variable("TINYHOP_GENERATOR_LENGTH=0")),
            error + "TINYHOP_GENERATOR_LENGTH)");
  EXPECT_EQ(message_of(from_toml("[generator]\nlength = 1.5")),
            error + folder.string() + "/a.toml:2)");
}

TEST_F(SettingsTest, AnUnknownKeyIsRefusedWithTheNearestOne) {
  EXPECT_EQ(message_of(set("cache.tll=1s")),
            "cache.tll: no such setting (from --set); did you mean cache.ttl?");
  EXPECT_THAT(message_of(from_variable("TINYHOP_BASE_URL=x")),
              HasSubstr("did you mean TINYHOP_SERVER_BASE_URL?"));
  EXPECT_THAT(message_of(from_toml("[sever]\nthreads = 1")), HasSubstr("mean server.threads?"));
  EXPECT_THAT(message_of(from_toml("colour = 1")), HasSubstr("`tinyhop config` lists them"));
}

TEST_F(SettingsTest, IgnoresWhatKubernetesInjectsButNotAGuessAtAPortSetting) {
  EXPECT_TRUE(load(
      {.environment = {"TINYHOP_PORT=tcp://10.0.0.1:80", "TINYHOP_SERVICE_PORT=80",
                       "TINYHOP_PORT_80_TCP_PROTO=tcp", "TINYHOP_ADMIN_SERVICE_HOST=10.0.0.2"}}));
  EXPECT_THAT(message_of(from_variable("TINYHOP_PORT=9000")), HasSubstr("no such setting"));
}

TEST_F(SettingsTest, ASecretCanComeFromAFile) {
  const auto variable = "TINYHOP_GENERATOR_KEY_FILE=" + write("key", "0123456789abcdef\n");
  EXPECT_EQ(must(from_variable(variable)).generator.key, "0123456789abcdef");
  EXPECT_THAT(message_of(from_variable(variable + "x")), HasSubstr("No such file"));
  EXPECT_THAT(message_of(load({.environment = {variable, "TINYHOP_GENERATOR_KEY="}})),
              HasSubstr("keep one of them"));
}

TEST_F(SettingsTest, NoErrorRepeatsASecret) {
  for (const auto& result :
       {set("generator.key=4242"), set("generator.kye=4242"), set("generator.key 4242"),
        set("database.url=mysql://u:4242@db"), from_variable("TINYHOP_GENERATOR_KEY_FILE=4242"),
        from_toml("generator.key = 4242424242424242424242424242")}) {
    ASSERT_FALSE(result);
    EXPECT_THAT(result.error().detail, Not(HasSubstr("4242")));
  }
}

TEST_F(SettingsTest, RefusesSettingsThatDoNotGoTogether) {
  EXPECT_THAT(message_of(set("generator.type=feistel")), StartsWith("generator.key: must be set"));
  EXPECT_THAT(message_of(set("links.recycle_after=1y")), StartsWith("links.recycle_after: works"));
  EXPECT_TRUE(load({.overrides = {"links.recycle_after=1y", "generator.type=pool"}}));
}

TEST_F(SettingsTest, HttpsStandsForListenersAndABaseUrl) {
  const auto shown = [](const Settings& settings) {
    return settings.server.listen.to_string() + ' ' + settings.tls.listen.value().to_string() +
           ' ' + settings.server.base_url;
  };
  EXPECT_EQ(shown(must(set("server.https=https://S.example/"))),
            "[::]:80 [::]:443 https://s.example");
  EXPECT_EQ(shown(must(set("server.https=s.example:8443"))),
            "[::]:80 [::]:8443 https://s.example:8443");
  EXPECT_EQ(shown(must(from_toml("[server]\nhttps = 's.example'\nlisten = '10.0.0.1:80'"))),
            "10.0.0.1:80 [::]:443 https://s.example");
  const std::string packaged = write("image.toml", "[server]\nlisten = '0.0.0.0:8080'");
  EXPECT_EQ(
      shown(must(load({packaged, {"TINYHOP_TLS_LISTEN=10.0.0.1:1"}, {"server.https=s.example"}}))),
      "[::]:80 10.0.0.1:1 https://s.example");
}

TEST_F(SettingsTest, ASettingThatEndsInFileIsNoFileOfAnother) {
  EXPECT_EQ(must(from_variable("TINYHOP_TLS_ACME_CA_FILE=root.pem")).tls.acme_ca_file, "root.pem");
}

TEST_F(SettingsTest, WhatIsShownLoadsBackTheSame) {
  const auto shown = settings_as_toml(
      must(load({.overrides = {"links.retire_after=36h", "visits.geoip_database=a \"b\"\\é",
                               "log.level=warn"}})));
  EXPECT_THAT(shown, HasSubstr("retire_after = \"36h\""));
  EXPECT_EQ(settings_as_toml(must(from_toml(shown))), shown);
}

TEST_F(SettingsTest, ShowsNoSecret) {
  const auto shown_url = [&](const std::string& url) {
    const auto json = boost::json::parse(settings_as_json(must(set("database.url=" + url))));
    return std::string(json.at("database").at("url").as_string());
  };
  EXPECT_EQ(shown_url("postgresql://u:p@/s:s@db:5432/x"), "postgresql://u:(hidden)@db:5432/x");
  EXPECT_EQ(shown_url("postgresql://db:5432/x?password=p@ss&a=b&ssl%70assword=q"),
            "postgresql://db:5432/x?password=(hidden)&a=b&ssl%70assword=(hidden)");
  EXPECT_EQ(shown_url("postgresql://u@db:5432/x"), "postgresql://u@db:5432/x");
  EXPECT_THAT(settings_as_toml(must(set("generator.key=0123456789abcdef"))),
              HasSubstr("key = \"(hidden)\""));
}

TEST_F(SettingsTest, TheTightestCgroupQuotaBoundsTheCores) {
  const auto unbounded = usable_cores(folder);
  write("proc/self/cgroup", "1:name=systemd:/\n0::/slice/unit\n");
  write("sys/fs/cgroup/slice/unit/cpu.max", "max 100000\n");
  EXPECT_EQ(usable_cores(folder), unbounded);
  write("sys/fs/cgroup/slice/cpu.max", "50000 100000\n");
  EXPECT_EQ(usable_cores(folder), 1);
}

TEST(SettingsManual, TheHelpGivesDefaultsAndBounds) {
  EXPECT_THAT(settings_help(), HasSubstr("  generator.length = 7\n      Characters in a generated "
                                         "code. Takes a number from 1 to 32.\n"));
}

TEST(SettingsManual, ThePageHoldsTheCurrentTable) {
  std::ostringstream page;
  page << std::ifstream("docs/settings.md").rdbuf();
  EXPECT_TRUE(page.str().ends_with(settings_reference()))
      << "docs/settings.md, read from the current folder, must end with:\n"
      << settings_reference();
}

}  // namespace
}  // namespace tinyhop::app
