#include "app/settings/combinations.hpp"

namespace tinyhop::app {
namespace {

Result<void> require(bool holds, const char* setting, const char* complaint) {
  if (holds) return {};
  return Error{Fault::invalid, complaint, setting};
}

Result<void> check_codes_and_links(const Settings& settings) {
  const std::string& generator = settings.generator.type;
  TRY(require(generator != "feistel" || !settings.generator.key.empty(), "generator.key",
              "must be set when generator.type is feistel"));
  TRY(require(!settings.links.recycle_after || generator == "pool", "links.recycle_after",
              "works only when generator.type is pool"));
  return require(!settings.links.allowed_schemes.empty(), "links.allowed_schemes",
                 "must name at least one scheme");
}

Result<void> check_engine(const Settings& settings) {
  const Settings::Database& database = settings.database;
  if (!database.url.starts_with("sqlite:")) {
    return require(settings.backup.url.empty(), "backup.url",
                   "is for SQLite; back up PostgreSQL with its own tools, such as pg_dump");
  }
  constexpr const char* needs = "works only when database.url is a postgresql:// URL";
  TRY(require(database.admin_url.empty(), "database.admin_url", needs));
  return require(database.replicas.empty(), "database.replicas", needs);
}

Result<void> check_https(const Settings& settings) {
  const Settings::Tls& tls = settings.tls;
  TRY(require(tls.key.size() == tls.certificate.size(), "tls.key",
              "must name one file for each of tls.certificate"));
  if (tls.listen) {
    return require(!settings.server.base_url.starts_with("http:"), "server.base_url",
                   "must be an https URL when tls.listen is set");
  }
  TRY(require(settings.server.https.empty(), "server.https", "needs tls.listen, which is none"));
  return require(tls.certificate.empty(), "tls.certificate", "works only when tls.listen is set");
}

Result<void> check_backups(const Settings::Backup& backup) {
  if (!backup.url.starts_with("s3:")) return {};
  constexpr const char* needed = "must be set when backup.url is a bucket";
  TRY(require(!backup.access_key.empty(), "backup.access_key", needed));
  TRY(require(!backup.secret_key.empty(), "backup.secret_key", needed));
  return require(!backup.passphrase.empty(), "backup.passphrase",
                 "must be set when backup.url is a bucket, as a backup holds keys");
}

}  // namespace

Result<void> check_combinations(const Settings& settings) {
  TRY(check_codes_and_links(settings));
  TRY(check_engine(settings));
  TRY(check_https(settings));
  return check_backups(settings.backup);
}

}  // namespace tinyhop::app
