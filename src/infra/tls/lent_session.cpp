#include "infra/tls/lent_session.hpp"

#include <utility>

namespace tinyhop::tls {

bool LentSession::ask_to_be_woken() {
  const std::scoped_lock lock(mutex_);
  is_awaited_ = is_away_;
  return is_awaited_;
}

void LentSession::abandon() {
  const std::scoped_lock lock(mutex_);
  wire_ = nullptr;
}

void LentSession::take_step() {
  if (const std::scoped_lock lock(mutex_); wire_ == nullptr) return;
  session.shake_hands();
  give_back();
}

void LentSession::refuse() {
  session.fail();
  give_back();
}

void LentSession::give_back() {
  const std::scoped_lock lock(mutex_);
  if (wire_ == nullptr) return;
  session.drop_output(wire_->send(session.output(), false).bytes);
  const bool has_news =
      session.is_open() || session.has_ended() || session.has_input() || !session.output().empty();
  is_away_ = false;
  if (std::exchange(is_awaited_, false) || has_news) waker_();
}

}  // namespace tinyhop::tls
