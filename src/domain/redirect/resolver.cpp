#include "domain/redirect/resolver.hpp"

#include <algorithm>
#include <functional>
#include <ranges>

#include "domain/base/ascii.hpp"
#include "domain/redirect/decide.hpp"
#include "domain/url/code.hpp"
#include "domain/url/near_spellings.hpp"

namespace tinyhop::redirect {
namespace {

// The answers for a set of codes, each asked for once.
class Answers {
 public:
  Answers(EntryRepo& entries, std::vector<link::LinkKey> keys) : keys_(std::move(keys)) {
    std::ranges::sort(keys_);
    keys_.erase(std::unique(keys_.begin(), keys_.end()), keys_.end());
    if (!keys_.empty()) results_ = entries.find(keys_);
  }

  const Result<EntryPtr>& operator[](const link::LinkKey& key) const {
    return results_[std::ranges::lower_bound(keys_, key) - keys_.begin()];
  }

 private:
  std::vector<link::LinkKey> keys_;
  std::vector<Result<EntryPtr>> results_;
};

bool is_unknown(const Result<EntryPtr>& result) {
  return result && *result == nullptr;
}

}  // namespace

Result<EntryPtr> Resolver::reveal(Typed typed) {
  EntryPtr entry = TRY(find(typed));
  const Decision decision = decide(entry.get(), Visitor(), clock_.now());
  if (const auto* refusal = std::get_if<Refusal>(&decision)) return error_of(*refusal);
  if (std::holds_alternative<Challenge>(decision)) {
    return Error{Fault::forbidden, "this link tells where it leads only to those who open it"};
  }
  if (std::get<Redirect>(decision).kind == Redirect::Kind::target) return entry;
  return error_of(Refusal::expired);
}

std::optional<EntryPtr> Resolver::peek(Typed typed) {
  typed.code = ascii::trim(typed.code);
  if (!url::could_be_code(typed.code)) return nullptr;
  std::optional<EntryPtr> known = peek_exact(typed.code, typed.domain);
  if (!known || *known != nullptr) return known;
  for (const std::string& spelling : near_spellings(typed.code, unicode_)) {
    known = peek_exact(spelling, typed.domain);
    if (!known || *known != nullptr) break;
  }
  return known;
}

// Near spellings are asked for in a second round, so that an exact code costs one read.
std::vector<Result<EntryPtr>> Resolver::find_all(std::span<const Typed> typed) {
  std::vector<Result<EntryPtr>> results(typed.size(), EntryPtr());
  const auto try_spellings = [&](auto add_keys_for) {
    std::vector<link::LinkKey> keys;
    std::vector<std::size_t> askers;  // One for each key.
    for (std::size_t index = 0; index < typed.size(); ++index) {
      const std::string_view code = ascii::trim(typed[index].code);
      if (!is_unknown(results[index]) || !url::could_be_code(code)) continue;
      add_keys_for(keys, code, typed[index].domain);
      askers.resize(keys.size(), index);
    }
    const Answers answers(entries_, keys);
    for (const auto& [key, asker] : std::views::zip(keys, askers)) {
      if (is_unknown(results[asker])) results[asker] = answers[key];
    }
  };
  try_spellings(std::bind_front(&Resolver::add_keys, this));
  try_spellings([&](auto& keys, std::string_view code, std::string_view domain) {
    for (const std::string& spelling : near_spellings(code, unicode_))
      add_keys(keys, spelling, domain);
  });
  return results;
}

void Resolver::add_keys(std::vector<link::LinkKey>& keys, std::string_view code,
                        std::string_view domain) const {
  if (domain.empty() && !former_key_.empty()) keys.emplace_back(code, former_key_);
  keys.emplace_back(code, domain);
}

std::optional<EntryPtr> Resolver::peek_exact(std::string_view code, std::string_view domain) {
  if (domain.empty() && !former_key_.empty()) {
    std::optional<EntryPtr> known = peek_stored(code, former_key_);
    if (!known || *known != nullptr) return known;
  }
  return peek_stored(code, domain);
}

std::optional<EntryPtr> Resolver::peek_stored(std::string_view code, std::string_view domain) {
  if (domain.empty()) return entries_.peek(code);
  thread_local link::LinkKey key("");  // Kept for its memory.
  key.assign(code, domain);
  return entries_.peek(key.text());
}

}  // namespace tinyhop::redirect
