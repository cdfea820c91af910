#include "domain/redirect/resolver.hpp"

#include <algorithm>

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
  if (!url::could_be_code(typed.code)) return nullptr;
  std::optional<EntryPtr> known = peek_exact(typed.code, typed.domain);
  if (!known || *known != nullptr) return known;
  for (const std::string& spelling : near_spellings(typed.code, unicode_)) {
    known = peek_exact(spelling, typed.domain);
    if (!known || *known != nullptr) break;
  }
  return known;
}

std::vector<Result<EntryPtr>> Resolver::find_all(std::span<const Typed> typed) {
  std::vector<link::LinkKey> keys;
  keys.reserve(typed.size());
  for (const auto& [code, domain] : typed) {
    if (url::could_be_code(code)) keys.emplace_back(code, domain);
  }
  const Answers exact(entries_, std::exchange(keys, {}));

  std::vector<Result<EntryPtr>> results(typed.size(), EntryPtr());
  std::vector<std::vector<std::string>> spellings(typed.size());
  for (std::size_t index = 0; index < typed.size(); ++index) {
    const auto& [code, domain] = typed[index];
    if (!url::could_be_code(code)) continue;
    results[index] = exact[link::LinkKey(code, domain)];
    if (is_unknown(results[index])) spellings[index] = near_spellings(code, unicode_);
    for (const std::string& spelling : spellings[index]) keys.emplace_back(spelling, domain);
  }
  const Answers near(entries_, std::move(keys));

  for (std::size_t index = 0; index < typed.size(); ++index) {
    Result<EntryPtr>& result = results[index];
    for (const std::string& spelling : spellings[index]) {
      if (is_unknown(result)) result = near[link::LinkKey(spelling, typed[index].domain)];
    }
  }
  return results;
}

std::optional<EntryPtr> Resolver::peek_exact(std::string_view code, std::string_view domain) {
  if (domain.empty()) return entries_.peek(code);
  thread_local link::LinkKey key("");  // Kept for its memory.
  key.assign(code, domain);
  return entries_.peek(key.text());
}

}  // namespace tinyhop::redirect
