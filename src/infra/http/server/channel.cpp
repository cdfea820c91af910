#include "infra/http/server/channel.hpp"

#include <utility>

namespace tinyhop::http {

std::optional<std::string_view> Channel::receive(std::span<char> buffer) {
  const auto [size, outcome] = transport_->receive(buffer);
  if (outcome == Transport::Outcome::ended) return std::nullopt;
  receiving_ = outcome;
  return std::string_view(buffer.data(), size);
}

bool Channel::send(std::string_view bytes, bool last) {
  if (!bytes.empty()) bytes.remove_prefix(std::exchange(sent_early_, 0));
  const bool was_blocked = is_blocked();
  if (was_blocked) bytes = std::string_view(unsent_.append(bytes)).substr(unsent_offset_);
  if (bytes.empty() && !last && !was_blocked) return true;

  const auto [taken, outcome] = transport_->send(bytes, last);
  if (outcome == Transport::Outcome::ended) return false;
  sending_ = outcome;
  if (!was_blocked) {
    if (is_blocked()) unsent_ = bytes.substr(taken);
  } else if (is_blocked()) {
    unsent_offset_ += taken;
  } else {
    std::string().swap(unsent_);
    unsent_offset_ = 0;
  }
  return true;
}

bool Channel::await_input() {
  if (transport_->has_buffered_input()) waker_();
  return await(receiving_);
}

// A client that has hung up and one that has only finished sending look alike until they are sent
// something, which the first answers with a reset. Every response begins with the same letter, so
// that goes ahead. Within a response, its next piece does the same.
bool Channel::check_client(bool is_between_responses) {
  if (watch_.interest() == Poller::Interest::reset) return false;
  if (is_between_responses && sent_early_ == 0 && transport_->has_ended()) {
    sent_early_ = transport_->send("H", false).bytes;
  }
  return watch_.set(Poller::Interest::reset);
}

void Channel::finish_sending() {
  transport_->send({}, true);
  socket_.finish_sending();
}

bool Channel::await(Transport::Outcome need) {
  using enum Poller::Interest;
  if (need == Transport::Outcome::needs_waker) return watch_.set(none);
  return watch_.set(need == Transport::Outcome::needs_writable ? write : read);
}

}  // namespace tinyhop::http
