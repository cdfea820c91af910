#pragma once

#include <algorithm>
#include <list>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "domain/limit/caller.hpp"

namespace tinyhop::system {

// Decides whose job waits, whose runs next and whose is refused. For one thread at a time.
//
// - Callers take turns, and each one's jobs keep their order. So a newcomer waits for at most one
//   job of each other caller, however many they have queued.
// - A caller gets another worker only while it occupies fewer than are free. So one caller
//   occupies at most half of them, and a newcomer finds one free even if the others' jobs are long.
// - A caller may fill the whole queue while nobody else needs it. Room is then made at the cost of
//   whoever holds most.
template <class Job>
class FairQueue {
 public:
  // What one worker has in hand.
  struct Batch {
    std::vector<Job> jobs;
    std::vector<limit::Caller> callers;  // Each once.
  };

  explicit FairQueue(std::size_t places) : places_(places) {}

  [[nodiscard]] std::size_t size() const { return size_; }

  // Returns the jobs that had to go, which may include this one.
  [[nodiscard]] std::vector<Job> push(limit::Caller caller, Job job, std::size_t places) {
    places = std::min(places, places_);
    Line& own = lines_.try_emplace(caller, caller).first->second;
    if (own.waiting.empty()) own.turn = turns_.insert(turns_.end(), &own);
    own.waiting.push_back({std::move(job), places});
    ++size_;
    set_places(own, own.places + places);

    std::vector<Job> refused;
    while (places_taken_ > places_) {
      Line& largest = *by_places_.rbegin()->second;
      const bool is_own = own.places == largest.places;
      Line& line = is_own ? own : largest;
      refused.push_back(remove(line, std::prev(line.waiting.end())));
      forget_if_idle(line);
      if (is_own) break;  // The rest did fit before.
    }
    return refused;
  }

  // Whether `take` would find a job. `free_workers` includes the one that asks.
  [[nodiscard]] bool has_turn(std::size_t free_workers) const {
    return free_workers > 0 && std::ranges::any_of(turns_, [&](const Line* line) {
             return line->workers < free_workers;
           });
  }

  // Fills an empty batch until its jobs had `most` places, so that large jobs come few at a time.
  void take(Batch& batch, std::size_t most, std::size_t free_workers) {
    ++batches_;
    const std::size_t places_before = places_taken_;
    for (auto turn = turns_.begin();
         turn != turns_.end() && places_before - places_taken_ < most;) {
      Line& line = **turn;
      if (line.last_batch != batches_) {
        if (line.workers >= free_workers) {
          ++turn;
          continue;
        }
        line.last_batch = batches_;
        ++line.workers;
        batch.callers.push_back(line.caller);
      }
      const auto next = std::next(turn);
      const bool has_more = line.waiting.size() > 1;
      turns_.splice(turns_.end(), turns_, turn);
      if (!has_more || next != turns_.end()) turn = next;
      batch.jobs.push_back(remove(line, line.waiting.begin()));
    }
  }

  // For a batch that `take` has filled, once it is done.
  void finish(Batch& batch) {
    for (const limit::Caller caller : batch.callers) {
      Line& line = lines_.at(caller);
      --line.workers;
      forget_if_idle(line);
    }
    batch.callers.clear();
  }

 private:
  struct Waiting {
    Job job;
    std::size_t places;
  };

  // Exists while its caller has a job that waits or runs.
  struct Line {
    explicit Line(limit::Caller of) : caller(of) {}

    limit::Caller caller;
    std::list<Waiting> waiting;
    typename std::list<Line*>::iterator turn{};  // Valid while any job waits.
    std::size_t places = 0;
    std::size_t workers = 0;
    std::uint64_t last_batch = 0;
  };

  Job remove(Line& line, typename std::list<Waiting>::iterator entry) {
    Job job = std::move(entry->job);
    --size_;
    set_places(line, line.places - entry->places);
    line.waiting.erase(entry);
    if (line.waiting.empty()) turns_.erase(line.turn);
    return job;
  }

  void set_places(Line& line, std::size_t places) {
    auto rank = by_places_.extract({line.places, &line});
    places_taken_ = places_taken_ - line.places + places;
    line.places = places;
    if (places == 0) return;
    if (rank.empty()) {
      by_places_.emplace(places, &line);
    } else {
      rank.value().first = places;
      by_places_.insert(std::move(rank));
    }
  }

  void forget_if_idle(const Line& line) {
    if (line.waiting.empty() && line.workers == 0) lines_.erase(lines_.find(line.caller));
  }

  std::size_t places_;
  std::size_t places_taken_ = 0;
  std::size_t size_ = 0;
  std::uint64_t batches_ = 0;

  // A tree, since clients choose their addresses and could make a hash table's collide.
  std::map<limit::Caller, Line> lines_;
  std::list<Line*> turns_;  // The lines with a job that waits, the next one first.
  std::set<std::pair<std::size_t, Line*>> by_places_;  // The same lines.
};

}  // namespace tinyhop::system
