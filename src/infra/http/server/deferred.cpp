#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "infra/http/handler.hpp"
#include "infra/http/server/mailbox.hpp"

namespace tinyhop::http {
namespace {

void send_home(Mailbox::Letter letter) {
  if (!letter) return;
  const std::shared_ptr<Mailbox> mailbox = std::move(letter->mailbox);
  mailbox->deliver({&letter, 1});
}

}  // namespace

std::unique_ptr<Deferred::State> Deferred::State::copy_of(const Request& request) {
  static_assert(alignof(State) >= alignof(Header));
  std::size_t text_size = request.path.size() + request.query.size() + request.body.size();
  for (const Header& header : request.headers) {
    text_size += header.name.size() + header.value.size();
  }
  const std::size_t text_offset = sizeof(State) + request.headers.size_bytes();
  char* const memory = static_cast<char*>(operator new(text_offset + text_size));
  std::unique_ptr<State> state(::new (memory) State);

  auto copy = [next = memory + text_offset](std::string_view text) mutable {
    return std::string_view(std::exchange(next, std::ranges::copy(text, next).out), text.size());
  };
  const std::span headers(reinterpret_cast<Header*>(memory + sizeof(State)),
                          request.headers.size());
  for (std::size_t index = 0; const Header& header : request.headers) {
    std::construct_at(&headers[index++], Header{copy(header.name), copy(header.value)});
  }
  state->request = {.method = request.method,
                    .path = copy(request.path),
                    .query = copy(request.query),
                    .headers = headers,
                    .body = copy(request.body),
                    .peer = request.peer,
                    .abandoned = &state->abandoned};
  return state;
}

Deferred::Deferred(std::unique_ptr<State> state) : state_(std::move(state)) {}

Deferred::Deferred(Deferred&& other) noexcept = default;

Deferred& Deferred::operator=(Deferred&& other) noexcept {
  send_home(std::exchange(state_, std::move(other.state_)));
  return *this;
}

Deferred::~Deferred() {
  send_home(std::move(state_));
}

const Request& Deferred::request() const {
  return state_->request;
}

void Deferred::show_to(std::unique_ptr<DeferredObserver> observer) {
  state_->observer = std::move(observer);
}

telemetry::TraceContext Deferred::trace() const {
  return state_->observer ? state_->observer->trace : telemetry::TraceContext();
}

void Deferred::send(Response response) && {
  state_->response = share(std::move(response));
  send_home(std::move(state_));
}

void Deferred::send_all(std::span<Answer> answers) {
  std::vector<Mailbox::Letter> batch;
  batch.reserve(answers.size());
  for (auto first = answers.begin(); first != answers.end(); ++first) {
    if (!first->to.state_) continue;  // It went with an earlier batch.
    const std::shared_ptr<Mailbox> mailbox = first->to.state_->mailbox;
    for (auto& [to, response] : std::span(first, answers.end())) {
      if (!to.state_ || to.state_->mailbox != mailbox) continue;
      to.state_->response = std::move(response);
      to.state_->mailbox.reset();
      batch.push_back(std::move(to.state_));
    }
    mailbox->deliver(batch);
    batch.clear();
  }
}

}  // namespace tinyhop::http
