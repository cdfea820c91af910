#include "infra/http/server/connection.hpp"

#include <algorithm>
#include <exception>
#include <stdexcept>
#include <utility>

namespace tinyhop::http {
namespace {

// Pipelined requests are answered up to this much, and then wait until the client has taken it.
constexpr std::size_t output_high_water = std::size_t{32} * 1024;

constexpr Duration linger_timeout = std::chrono::seconds(5);

// During shutdown, how long a client has to begin its first request or to hang up after its last.
constexpr Duration drain_grace = std::chrono::seconds(1);

constexpr Refusal unanswered{500, "the server failed to answer the request"};

}  // namespace

Connection::Connection(std::uint64_t id, Socket socket, const IpAddress& peer,
                       const ListenerSetup& setup, Workspace& workspace)
    : id_(id),
      channel_(std::move(socket), peer, setup.make_transport, workspace.poller,
               {&workspace.wake, id}),
      peer_(peer),
      handler_(*setup.handler),
      workspace_(workspace),
      holdings_(workspace, peer, {&workspace.wake, id}) {}

void Connection::start() {
  if (holdings_.take_seat(channel_.is_handshaking())) return receive();
  give_up_seat();
}

void Connection::on_ready() {
  if (is_blocked()) return advance();
  if (phase_ == Phase::deferred) return close_unless(channel_.check_client(!stream_));
  receive();
}

void Connection::on_wake() {
  if (holdings_.has_lost_seat()) return give_up_seat();
  if (is_blocked() || phase_ == Phase::deferred) return advance();
  receive();
}

// A request that is being worked on may still have its answer.
void Connection::give_up_seat() {
  const bool may_stay = holdings_.take_leaving_seat();
  holdings_.note_wait(wait_ != Wait::answer);
  if (phase_ == Phase::reading) refuse({503, "the server has too many connections"});
  framing_.closes = true;
  needs_linger_ = true;
  advance();
  close_unless(may_stay);
}

void Connection::on_answer(const SharedResponse& response) {
  if (phase_ != Phase::deferred) return;
  phase_ = Phase::handling;
  deferred_ = nullptr;
  if (stream_) return send_piece(response);
  if (response) send(*response);
  if (!response) refuse(unanswered);
  advance();
}

void Connection::on_drain() {
  // A request may have arrived since the last poll.
  if (wait_ == Wait::next_request) receive();
  if (wait_ == Wait::next_request && has_served_) close();
  deadline_ = std::min(deadline_, workspace_.now + patience(wait_));
}

void Connection::on_sweep() {
  if (workspace_.now < deadline_) return;
  if (wait_ == Wait::rest_of_request) {
    refuse({408, "the request took too long to arrive"});
    return advance();
  }
  if (wait_ == Wait::answer && !stream_) {
    abandon_request();
    refuse({503, "the server took too long to answer"});
    return advance();
  }
  if (wait_ == Wait::reader || stream_) return reset();
  close();
}

void Connection::redirect(int status, std::string_view location) {
  workspace_.writer.write_redirect(status, location, conclude());
}

void Connection::send(const Response& response) {
  if (response.rest && framing_.is_http_1_0) framing_.closes = true;
  if (!response.rest || framing_.omits_body) return workspace_.writer.write(response, conclude());
  workspace_.writer.write(response, framing_);
  stream_ = response.rest;
  phase_ = Phase::streaming;
}

void Connection::abandon_request() {
  if (deferred_ != nullptr) std::exchange(deferred_, nullptr)->abandoned = true;
}

void Connection::pull_piece() {
  const Request none{};
  request_ = &none;
  phase_ = Phase::handling;
  wait_ = Wait::none;
  stream_->pull(defer());
  request_ = nullptr;
}

// Once the head is out, only a reset can tell the client that the body is incomplete.
void Connection::send_piece(const SharedResponse& piece) {
  if (!piece) return reset();
  if (piece->body.empty()) {
    stream_.reset();
    workspace_.writer.write_piece({}, conclude());
  } else {
    workspace_.writer.write_piece(piece->body, framing_);
    phase_ = Phase::streaming;
  }
  advance();
}

Deferred Connection::defer() {
  if (phase_ != Phase::handling) throw std::logic_error("a request was answered twice");
  auto state = Deferred::State::copy_of(*request_);
  state->mailbox = workspace_.mailbox;
  state->connection = id_;
  deferred_ = state.get();
  phase_ = Phase::deferred;
  return Deferred(std::move(state));
}

void Connection::receive() {
  const auto fresh = channel_.receive(workspace_.read_buffer);
  if (!fresh) return close();
  advance(phase_ == Phase::reading ? *fresh : std::string_view());
}

// Does all that can be done without waiting.
void Connection::advance(std::string_view fresh) {
  std::string_view input = unparsed_.empty() ? fresh : unparsed_.append(fresh);
  if (is_blocked()) flush();
  for (bool more = true; more && !is_blocked();) {
    more = serve(input);
    flush();
  }
  if (phase_ == Phase::streaming && !is_blocked()) pull_piece();
  keep(input);
  settle();
}

// True if it stopped only because there is enough to send.
bool Connection::serve(std::string_view& input) {
  while (phase_ == Phase::reading) {
    while (!partial_ && (input.starts_with('\r') || input.starts_with('\n'))) {
      input.remove_prefix(1);
    }
    if (input.empty()) break;
    if (workspace_.writer.bytes().size() >= output_high_water) return true;
    serve_one(input);
    if (partial_) break;
  }
  return false;
}

void Connection::serve_one(std::string_view& input) {
  using Outcome = RequestParser::Outcome;
  RequestParser& parser = partial_ ? *partial_ : *workspace_.parser;
  const Outcome outcome = parser.parse(input);
  parser.request().peer = peer_;
  holdings_.charge_to(parser.request());
  framing_ = {.omits_body = parser.request().method == Method::head};
  switch (outcome) {
    case Outcome::awaits_continue: workspace_.writer.write_continue(); [[fallthrough]];
    case Outcome::incomplete:
      if (partial_) return;
      partial_ = std::make_unique<RequestParser>(workspace_.options);
      return partial_.swap(workspace_.parser);
    case Outcome::refused: refuse(parser.refusal()); break;
    case Outcome::complete: dispatch(parser, input.empty()); break;
  }
  parser.reset();
  partial_.reset();
}

void Connection::dispatch(RequestParser& parser, bool is_last_received) {
  const Request& request = parser.request();
  request_ = &request;
  framing_.closes = !parser.keeps_alive();
  framing_.is_http_1_0 = parser.is_http_1_0();
  is_last_received_ = is_last_received;
  // A client that asked for the close has no more to send, but for a stray line after a body.
  needs_linger_ = !framing_.closes || !is_last_received || !request.body.empty();
  has_served_ = true;
  wait_ = Wait::none;

  phase_ = Phase::handling;
  try {
    handler_.handle(request, *this);
  } catch (const std::exception& error) {
    workspace_.log.error("request handler failed", {{"error", error.what()}});
  } catch (...) {
    workspace_.log.error("request handler failed");
  }
  if (phase_ == Phase::handling) refuse(unanswered);
}

// Moves past the current request, whose response the caller writes with the framing returned.
Framing Connection::conclude() {
  if (phase_ != Phase::handling) throw std::logic_error("a request was answered twice");
  if (workspace_.draining && is_last_received_) framing_.closes = true;
  phase_ = framing_.closes ? Phase::finishing : Phase::reading;
  return std::exchange(framing_, {});
}

void Connection::refuse(Refusal refusal) {
  framing_.closes = true;
  needs_linger_ = true;
  workspace_.writer.write(handler_.refusal(refusal.status, refusal.detail), framing_);
  phase_ = Phase::finishing;
}

// Saves the input that could not be served yet, if there is room for it.
void Connection::keep(std::string_view input) {
  if (phase_ == Phase::reading || phase_ == Phase::deferred || phase_ == Phase::streaming) {
    const std::size_t unserved = input.size() + (partial_ ? partial_->buffered() : 0);
    if (holdings_.hold_received(unserved)) {
      if (input.size() != unparsed_.size()) std::string(input).swap(unparsed_);
      return;
    }
    if (phase_ != Phase::reading) {
      framing_.closes = true;  // Which tells the client to send the later requests again.
    } else {
      refuse({503, "the server is receiving too much from this client at once"});
      flush();
    }
  }
  std::string().swap(unparsed_);
  partial_.reset();
  holdings_.hold_received(0);
}

void Connection::flush() {
  const bool was_blocked = is_blocked();
  close_unless(channel_.send(workspace_.writer.bytes(), phase_ == Phase::finishing));
  workspace_.writer.clear();
  if (was_blocked && !is_blocked()) wait_ = Wait::none;
  if (!holdings_.hold_unsent(channel_.memory_held())) reset();
}

// Starts the wait that comes next. One that merely goes on keeps its deadline, so dribbling does
// not extend it.
void Connection::settle() {
  if (is_closed()) return;
  const bool has_just_drained = workspace_.draining && has_served_ && wait_ != Wait::next_request &&
                                current_wait() == Wait::next_request;
  if (has_just_drained || (phase_ == Phase::finishing && !is_blocked())) {
    phase_ = needs_linger_ ? Phase::lingering : Phase::closed;
    if (is_closed()) return;
    channel_.finish_sending();
  }

  const Wait wait = current_wait();
  if (wait != Wait::handshake) holdings_.end_handshake();
  if (std::exchange(wait_, wait) != wait) {
    deadline_ = workspace_.now + patience(wait);
    holdings_.note_wait(wait != Wait::answer);
  }
  if (wait == Wait::reader) return close_unless(channel_.await_room());
  close_unless(wait == Wait::answer ? channel_.await_hang_up() : channel_.await_input());
}

void Connection::reset() {
  channel_.abandon();
  close();
}

Connection::Wait Connection::current_wait() const {
  if (is_blocked()) return Wait::reader;
  if (phase_ == Phase::deferred) return Wait::answer;
  if (phase_ != Phase::reading) return Wait::goodbye;
  if (!has_served_ && channel_.is_handshaking()) return Wait::handshake;
  return partial_ ? Wait::rest_of_request : Wait::next_request;
}

Duration Connection::patience(Wait wait) const {
  const ServerOptions& options = workspace_.options;
  if (wait == Wait::rest_of_request || wait == Wait::reader) return options.request_timeout;
  if (wait == Wait::answer) return options.answer_timeout;
  if (workspace_.draining) return drain_grace;
  if (wait == Wait::handshake) return options.request_timeout;
  return wait == Wait::goodbye ? linger_timeout : options.idle_timeout;
}

}  // namespace tinyhop::http
