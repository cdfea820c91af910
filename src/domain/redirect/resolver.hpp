#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/redirect/entry.hpp"
#include "domain/url/unicode.hpp"

namespace tinyhop::redirect {

// A code as a visitor typed it, on a domain as a LinkKey has it.
struct Typed {
  std::string_view code;
  std::string_view domain{};
};

// Finds the entry that a typed code means, which is null if there is none. The exact code wins; its
// near spellings are tried only if it does not exist. Safe from any thread.
class Resolver {
 public:
  // A `former_key` is tried before the default domain's: see TargetRules::keys_of.
  Resolver(EntryRepo& entries, const url::Unicode& unicode, const Clock& clock,
           std::string former_key = {})
      : entries_(entries), unicode_(unicode), clock_(clock), former_key_(std::move(former_key)) {}

  // Nothing if the store must be asked. Never blocks, and allocates nothing for an exact code.
  std::optional<EntryPtr> peek(Typed typed);

  // The rest may block.
  Result<EntryPtr> find(Typed typed) { return std::move(find_all({&typed, 1}).front()); }

  // One result for each. However many ask for one code, it is looked up once.
  std::vector<Result<EntryPtr>> find_all(std::span<const Typed> typed);

  // The entry of a link that would send anyone to its targets. A guarded one is `forbidden`.
  Result<EntryPtr> reveal(Typed typed);

 private:
  std::optional<EntryPtr> peek_exact(std::string_view code, std::string_view domain);
  std::optional<EntryPtr> peek_stored(std::string_view code, std::string_view domain);
  void add_keys(std::vector<link::LinkKey>& keys, std::string_view code,
                std::string_view domain) const;

  EntryRepo& entries_;
  const url::Unicode& unicode_;
  const Clock& clock_;
  std::string former_key_;
};

}  // namespace tinyhop::redirect
