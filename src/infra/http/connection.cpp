#include "infra/http/connection.hpp"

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

void release(std::string& buffer) {
  std::string().swap(buffer);
}

}  // namespace

Connection::Connection(std::uint64_t id, Socket socket, const IpAddress& peer, Handler& handler,
                       Workspace& workspace)
    : id_(id),
      socket_(std::move(socket)),
      peer_(peer),
      handler_(handler),
      workspace_(workspace),
      seat_(workspace.quotas.connections),
      overflow_seat_(workspace.quotas.turned_away),
      buffered_(workspace.quotas.buffered_bytes),
      unsent_share_(workspace.quotas.unsent_bytes) {}

void Connection::start() {
  if (seat_.resize(1)) return receive();
  refuse({503, "the server has too many connections"});
  needs_linger_ = overflow_seat_.resize(1);
  advance();
}

void Connection::on_ready() {
  if (is_blocked()) return advance();
  if (phase_ == Phase::deferred) return check_client();
  receive();
}

void Connection::on_answer(const SharedResponse& response) {
  if (phase_ != Phase::deferred) return;
  phase_ = Phase::handling;
  deferred_ = nullptr;
  deferred_body_size_ = 0;
  if (stream_) return send_piece(response);
  if (response) send(*response);
  if (!response) refuse(unanswered);
  advance();
}

void Connection::on_drain() {
  // A request may have arrived since the last poll.
  if (wait_ == Wait::next_request) receive();
  if (wait_ == Wait::next_request && has_served_) phase_ = Phase::closed;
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
  if (wait_ == Wait::reader || stream_) socket_.abandon();
  phase_ = Phase::closed;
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

// A client that has hung up and one that has only finished sending look alike until they are sent
// something, which the first answers with a reset. Every response begins with the same letter, so
// that goes ahead. In a stream, the next piece does the same.
void Connection::check_client() {
  if (interest_ == Poller::Interest::reset) {
    phase_ = Phase::closed;
    return;
  }
  if (!stream_ && socket_.has_ended()) sent_early_ = socket_.send("H", false).value_or(0);
  watch(Poller::Interest::reset);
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
  if (!piece) {
    socket_.abandon();
    phase_ = Phase::closed;
    return;
  }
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
  deferred_body_size_ = request_->body.size();
  phase_ = Phase::deferred;
  return Deferred(std::move(state));
}

void Connection::receive() {
  const auto fresh = socket_.receive(workspace_.read_buffer);
  if (!fresh) {
    phase_ = Phase::closed;
  } else if (phase_ == Phase::reading) {
    advance(*fresh);
  }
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
  Request& request = parser.request();
  request.peer = peer_;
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
    if (buffered_.resize(unserved + deferred_body_size_) || unserved == 0) {
      if (input.size() != unparsed_.size()) std::string(input).swap(unparsed_);
      return;
    }
    if (phase_ != Phase::reading) {
      framing_.closes = true;  // Which tells the client to send the later requests again.
    } else {
      refuse({503, "the server is receiving too much at once"});
      flush();
    }
  }
  release(unparsed_);
  partial_.reset();
  buffered_.resize(0);
}

// Sends the earlier leftovers and the writer's bytes, and keeps what the socket does not take.
void Connection::flush() {
  const bool was_blocked = is_blocked();
  std::string_view bytes = workspace_.writer.bytes();
  if (!bytes.empty()) bytes.remove_prefix(std::exchange(sent_early_, 0));
  if (was_blocked) bytes = std::string_view(unsent_.append(bytes)).substr(unsent_offset_);
  if (bytes.empty()) return;

  const auto sent = socket_.send(bytes, phase_ == Phase::finishing);
  if (!sent) {
    phase_ = Phase::closed;
  } else if (!was_blocked) {
    if (*sent < bytes.size()) unsent_ = bytes.substr(*sent);
  } else if (*sent < bytes.size()) {
    unsent_offset_ += *sent;
  } else {
    release(unsent_);
    unsent_offset_ = 0;
    wait_ = Wait::none;
  }
  workspace_.writer.clear();
  if (!unsent_share_.resize(unsent_.size())) {
    socket_.abandon();
    phase_ = Phase::closed;
  }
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
    socket_.finish_sending();
  }

  const Wait wait = current_wait();
  if (std::exchange(wait_, wait) != wait) deadline_ = workspace_.now + patience(wait);
  watch(wait == Wait::reader ? Poller::Interest::write : Poller::Interest::read);
}

void Connection::watch(Poller::Interest interest) {
  if (!workspace_.poller.change(socket_, id_, interest_, interest)) phase_ = Phase::closed;
  interest_ = interest;
}

Connection::Wait Connection::current_wait() const {
  if (is_blocked()) return Wait::reader;
  if (phase_ == Phase::deferred) return Wait::answer;
  if (phase_ != Phase::reading) return Wait::goodbye;
  return partial_ ? Wait::rest_of_request : Wait::next_request;
}

Duration Connection::patience(Wait wait) const {
  const ServerOptions& options = workspace_.options;
  if (wait == Wait::rest_of_request || wait == Wait::reader) return options.request_timeout;
  if (wait == Wait::answer) return options.answer_timeout;
  if (workspace_.draining) return drain_grace;
  return wait == Wait::goodbye ? linger_timeout : options.idle_timeout;
}

}  // namespace tinyhop::http
