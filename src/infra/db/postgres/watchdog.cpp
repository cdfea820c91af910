#include "infra/db/postgres/watchdog.hpp"

#include <pthread.h>

#include "infra/crypto/sodium.hpp"
#include "infra/db/postgres/pooler.hpp"
#include "infra/db/postgres/session.hpp"

namespace tinyhop::db::postgres {
namespace {

constexpr Duration first_pause = std::chrono::milliseconds(25);
constexpr Duration longest_pause = std::chrono::seconds(1);

// So that a fleet does not come back in step.
Duration with_jitter(Duration pause) {
  const auto half = static_cast<std::uint64_t>(pause.count() / 2);
  return pause - Duration(crypto::SodiumRandom().number() % half);
}

}  // namespace

Result<void> Watchdog::start() {
  Result<void> outcome = check();
  thread_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
  return outcome;
}

Watchdog::Era Watchdog::era() const {
  const std::scoped_lock lock(mutex_);
  if (!host_) throw Failure(Failure::Kind::unavailable, "it does not answer");
  return {era_, *host_};
}

void Watchdog::doubt() {
  const std::scoped_lock lock(mutex_);
  doubted_ = true;
  alarm_.notify_one();
}

void Watchdog::watch(const std::stop_token& stop) {
  pthread_setname_np(pthread_self(), "db-watchdog");
  std::string cause;  // Of the outage, as last logged.
  Duration pause = first_pause;
  std::unique_lock lock(mutex_);
  while (alarm_.wait(lock, stop, [&] { return doubted_.load(); }) && !stop.stop_requested()) {
    lock.unlock();
    const Result<void> outcome = check();
    if (outcome) {
      if (!std::exchange(cause, {}).empty()) log_.info("connected to PostgreSQL again");
    } else if (cause != outcome.error().detail) {
      cause = outcome.error().detail;
      log_.warn(
          "cannot connect to PostgreSQL",
          {{"server", address_.role() == Role::primary ? "primary" : "replica"}, {"cause", cause}});
    }
    pause = outcome ? first_pause : std::min(pause * 2, longest_pause);
    lock.lock();
    alarm_.wait_for(lock, stop, with_jitter(pause), [] { return false; });
  }
}

Result<void> Watchdog::check() {
  try {
    // A closed connection proves nothing: the server may be back already.
    if (!sentinel_ || !sentinel_->is_usable()) reconnect();
    ping();
    const std::scoped_lock lock(mutex_);
    doubted_ = false;
    return {};
  } catch (const Failure& failure) {
    sentinel_.reset();
    const std::scoped_lock lock(mutex_);
    host_.reset();
    ++era_;
    return Error{Fault::unavailable, failure.what()};
  }
}

void Watchdog::ping() {
  const auto is_standby = sentinel_->one("SELECT pg_is_in_recovery()", {}, first_column<bool>);
  if (is_standby == true && address_.role() == Role::primary) {
    throw Failure(Failure::Kind::unavailable, "the server is a standby");
  }
}

void Watchdog::reconnect() {
  Handle handle = address_.dial({}, patience_);
  if (std::string_view(PQparameterStatus(handle.get(), "server_encoding")) != "UTF8") {
    throw Failure(Failure::Kind::unavailable, "its encoding must be UTF8");
  }
  const Host host{PQhost(handle.get()), PQhostaddr(handle.get()), PQport(handle.get())};
  const SilenceHandler on_silence = [this](Duration silence) {
    if (silence >= patience_) throw Failure(Failure::Kind::unavailable, "it does not answer");
  };
  const auto dial_another = [&] { return address_.dial(host, patience_); };
  require_own_session(*handle, dial_another, on_silence);
  sentinel_ = start_session(std::move(handle), {on_silence});
  const std::scoped_lock lock(mutex_);
  if (host_ != host) ++era_;
  host_ = host;
}

}  // namespace tinyhop::db::postgres
