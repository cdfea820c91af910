#include "domain/transfer/importer.hpp"

#include <string>

#include "domain/url/code.hpp"

namespace tinyhop::transfer {
namespace {

using link::Link;
using link::LinkKey;

std::size_t key_hash(const LinkKey& key) {
  return std::hash<std::string>()(key.text());
}

std::size_t purpose_hash(AccountId owner, const url::Target& target) {
  return ~std::hash<std::string>()(target.url()) + static_cast<std::size_t>(owner);
}

// For a link without a code.
std::size_t twin_hash(const Link& link) {
  const Description description = Description::of(link);
  return purpose_hash(link.owner.id, link.target) ^
         (description.is_empty() ? 0 : description.hash());
}

bool needs_code(const Link& link) {
  return link.key.code().empty();
}

}  // namespace

// Looking first keeps the write short, and lets a repeated import write nothing at all. The store
// still has the last word: if another writer takes a code in between, all is judged again.
Result<std::vector<Importer::Fate>> Importer::settle(std::span<Link> links) {
  if (is_rehearsal_) return judge(links);
  constexpr int max_attempts = 8;
  for (int attempt = 0; attempt < max_attempts; ++attempt) {
    promised_.clear();
    std::vector<Fate> fates = TRY(judge(links));
    std::vector<const Link*> fresh;
    std::vector<Link*> without_code;
    for (std::size_t index = 0; index < links.size(); ++index) {
      if (fates[index] != Fate::imported) continue;
      Link& link = links[index];
      if (link.id == LinkId::none) link.id = LinkId{TRY(ports_.ids.next())};
      fresh.push_back(&link);
      if (needs_code(link)) without_code.push_back(&link);
    }
    TRY(draw_codes(without_code));
    const Result<void> stored = fresh.empty() ? Result<void>() : ports_.repo.store(fresh);
    if (stored) return fates;
    if (!stored.is(Fault::code_taken)) return stored.error();
    for (Link* link : without_code) link->key = LinkKey("", link->key.domain());
  }
  return Error{Fault::unavailable, "another writer keeps taking the same codes; try again"};
}

Result<std::vector<Importer::Fate>> Importer::judge(std::span<const Link> links) {
  std::vector<LinkKey> keys;
  std::vector<const Link*> without_code;
  for (const Link& link : links) {
    if (needs_code(link)) {
      without_code.push_back(&link);
    } else {
      keys.push_back(link.key);
    }
    for (const std::string& alias : link.aliases) keys.emplace_back(alias, link.key.domain());
  }
  const auto holders = TRY(ports_.repo.holders(keys));
  const std::vector<bool> twins = TRY(ports_.repo.have_twins(without_code));

  std::vector<Fate> fates;
  auto has_twin = twins.begin();
  for (std::size_t first = 0; const Link& link : links) {
    const std::size_t count = link.aliases.size() + (needs_code(link) ? 0 : 1);
    if (needs_code(link) && (*has_twin++ || promised_.contains(twin_hash(link)))) {
      fates.push_back(Fate::present);
    } else {
      fates.push_back(judge_codes(link, std::span(keys).subspan(first, count),
                                  std::span(holders).subspan(first, count)));
      if (needs_code(link) && fates.back() == Fate::imported) {
        promised_.emplace(twin_hash(link), 0);
        promised_.emplace(purpose_hash(link.owner.id, link.target), 0);
      }
    }
    first += count;
  }
  return fates;
}

Importer::Fate Importer::judge_codes(const Link& link, std::span<const LinkKey> keys,
                                     std::span<const std::optional<Holder>> holders) {
  const std::size_t purpose = purpose_hash(link.owner.id, link.target);
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const std::optional<Holder>& holder = holders[index];
    const auto promise = promised_.find(key_hash(keys[index]));
    if (!holder && promise == promised_.end()) continue;
    if (keys[index] != link.key) return Fate::alias_taken;
    const bool is_same = holder ? holder->owner == link.owner.id && holder->target == link.target
                                : promise->second == purpose;
    return is_same ? Fate::present : Fate::code_taken;
  }
  for (const LinkKey& key : keys) promised_[key_hash(key)] = purpose;
  return Fate::imported;
}

Result<void> Importer::draw_codes(std::vector<Link*> links) {
  for (int attempt = 0; !links.empty(); ++attempt) {
    if (attempt == keygen::KeyGenerator::max_attempts) {
      return Error{Fault::unavailable, "every code that was drawn is taken; try again"};
    }
    std::vector<LinkKey> keys;
    for (const Link* link : links) {
      const url::Code code = TRY(ports_.generator.next(link->target, attempt));
      keys.emplace_back(code.text(), link->key.domain());
    }
    const auto holders = TRY(ports_.repo.holders(keys));
    for (std::size_t index = 0; index < links.size(); ++index) {
      const LinkKey& key = keys[index];
      if (holders[index] || url::is_reserved(key.code())) continue;
      if (promised_.emplace(key_hash(key), 0).second) links[index]->key = key;
    }
    std::erase_if(links, [](const Link* link) { return !needs_code(*link); });
  }
  return {};
}

}  // namespace tinyhop::transfer
