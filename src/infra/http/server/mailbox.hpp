#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <span>
#include <vector>

#include "infra/http/handler.hpp"

namespace tinyhop::http {

class Mailbox;

// A request on its round trip to another thread. Its headers and text follow it in one allocation.
// It always comes back through the mailbox, so its connection may point to it until then.
struct Deferred::State {
  static std::unique_ptr<State> copy_of(const Request& request);

  static void* operator new(std::size_t size) { return ::operator new(size); }
  static void operator delete(void* memory) { ::operator delete(memory); }

  Request request;
  std::shared_ptr<Mailbox> mailbox;  // Given up on the way back.
  std::uint64_t connection = 0;
  std::atomic<bool> abandoned = false;
  SharedResponse response;  // None if the request was dropped.
  std::unique_ptr<DeferredObserver> observer;
};

// Carries answers from any thread to one event loop, and may outlive that loop.
// It holds at most one answer for each connection.
class Mailbox {
 public:
  using Letter = std::unique_ptr<Deferred::State>;

  // `wake` is called when the first letter lands in an empty mailbox, and never after `close`.
  explicit Mailbox(std::function<void()> wake) : wake_(std::move(wake)) {}

  void deliver(std::span<Letter> letters) {
    if (!store(letters)) return;
    // A woken loop may take this very core, and must not then wait for the letters' lock.
    const std::shared_lock lock(wake_mutex_);
    if (wake_) wake_();
  }

  // Trades the empty `batch` for the waiting letters, so that both keep their capacity.
  void collect(std::vector<Letter>& batch) {
    const std::scoped_lock lock(letters_mutex_);
    letters_.swap(batch);
  }

  void close() {
    const std::scoped_lock lock(wake_mutex_);
    wake_ = nullptr;
  }

 private:
  // Returns whether these are the first.
  bool store(std::span<Letter> letters) {
    const std::scoped_lock lock(letters_mutex_);
    const bool was_empty = letters_.empty();
    for (Letter& letter : letters) letters_.push_back(std::move(letter));
    return was_empty;
  }

  std::shared_mutex wake_mutex_;
  std::function<void()> wake_;
  std::mutex letters_mutex_;
  std::vector<Letter> letters_;
};

}  // namespace tinyhop::http
