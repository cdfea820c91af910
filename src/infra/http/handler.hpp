#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "infra/http/message.hpp"
#include "infra/telemetry/trace_context.hpp"

namespace tinyhop::http {

// Follows one deferred request.
class DeferredObserver {
 public:
  virtual ~DeferredObserver() = default;

  // On the request's event loop, just before the response is written.
  virtual void on_answer(const Request& request, const Response& response) = 0;

  telemetry::TraceContext trace;
};

// A request that will be answered later, from any thread. It holds no thread meanwhile, and later
// requests on its connection wait their turn. If it is dropped unanswered, the client gets a 500.
class Deferred {
 public:
  struct State;

  explicit Deferred(std::unique_ptr<State> state);
  Deferred(Deferred&& other) noexcept;
  Deferred& operator=(Deferred&& other) noexcept;
  ~Deferred();

  // A copy that lives until the answer is sent. Long work asks it whether it `is_abandoned`.
  [[nodiscard]] const Request& request() const;

  void show_to(std::unique_ptr<DeferredObserver> observer);

  // The trace that work on this request belongs to.
  [[nodiscard]] telemetry::TraceContext trace() const;

  void send(Response response) &&;

  struct Answer;

  // Like `send` for each, but wakes each event loop only once.
  static void send_all(std::span<Answer> answers);

 private:
  std::unique_ptr<State> state_;
};

struct Deferred::Answer {
  Deferred to;
  SharedResponse response;
};

// The rest of a body that is too large to hold. It is asked for a piece only when the client has
// taken the last, so a slow client costs one piece of memory and no thread.
class Stream {
 public:
  virtual ~Stream() = default;

  // Called on an event loop, so it must never block. The body of the response sent to `next` is the
  // next piece, and an empty one is the end. If `next` is dropped, the connection is reset.
  virtual void pull(Deferred next) = 0;
};

// The way to answer one request on its event loop. A handler calls exactly one of these.
class Exchange {
 public:
  virtual ~Exchange() = default;

  // An uncacheable redirect, straight into the output buffer. Allocates nothing.
  // `location` must be printable ASCII.
  virtual void redirect(int status, std::string_view location) = 0;

  virtual void send(const Response& response) = 0;

  [[nodiscard]] virtual Deferred defer() = 0;

  // Not an answer: tells whoever observes the request which pattern it matched, or "" for none.
  virtual void name_route(std::string_view /*literal*/) {}
};

// Called on every event loop at once, so it must be thread-safe and must never block.
class Handler {
 public:
  virtual ~Handler() = default;

  // `request` lives for this call only.
  virtual void handle(const Request& request, Exchange& exchange) = 0;

  // The response for a request that the server itself turns down: malformed, too large, too slow.
  [[nodiscard]] virtual Response refusal(int status, std::string_view detail) const = 0;
};

}  // namespace tinyhop::http
