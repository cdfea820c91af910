#pragma once

#include <span>
#include <string>
#include <vector>

namespace tinyhop {

// Word that something stored has changed, for whoever keeps a copy of it.
struct Change {
  // The letters are stored in the change feed.
  enum class Topic : char {
    link = 'l',         // The subject is a LinkKey's text.
    account = 'a',      // Credentials, rights or memberships.
    suspension = 's',   // An account was suspended, or no longer is.
    ban = 'b',          // The subject is a host, or empty for many.
    domain = 'd',       // One was added, changed or removed.
    certificate = 'c',  // The subject is its name.
    webhook = 'w',
    everything = '*',  // Changes may have been missed.
  };

  Topic topic;
  std::string subject{};  // Holds no line break.
};

class ChangeListener {
 public:
  virtual ~ChangeListener() = default;

  // Called from any thread but an event loop, after the commit. For a change made by this process,
  // that is before its writer is told of success. May read the store, but not write to it.
  virtual void on_changes(std::span<const Change> changes) = 0;
};

// Passes changes to its listeners, in the order in which they subscribed.
class ChangeHub final : public ChangeListener {
 public:
  // For wiring only: not safe once other threads run.
  void subscribe(ChangeListener& listener) { listeners_.push_back(&listener); }

  void on_changes(std::span<const Change> changes) override {
    for (ChangeListener* listener : listeners_) listener->on_changes(changes);
  }

 private:
  std::vector<ChangeListener*> listeners_;
};

}  // namespace tinyhop
