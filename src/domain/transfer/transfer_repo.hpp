#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "domain/base/ascii.hpp"
#include "domain/link/link_search_repo.hpp"

namespace tinyhop::transfer {

// The link that has a code, be it as an alias or a tombstone.
struct Holder {
  AccountId owner;
  url::Target target;
};

// What tells apart imported links that have one owner, one target and no code.
struct Description {
  static Description of(const link::Link& link) {
    return {std::string(link.key.domain()), link.title, link.tags, link.clicks};
  }

  // Such a link adds nothing to any other with its target.
  [[nodiscard]] bool is_empty() const {
    return domain.empty() && title.empty() && tags.empty() && clicks == 0;
  }

  [[nodiscard]] std::size_t hash() const {
    return std::hash<std::string>()(domain + '\n' + title + '\n' + std::to_string(clicks) + '\n' +
                                    ascii::join(tags, "\n"));
  }

  std::string domain;
  std::string title;
  std::vector<std::string> tags;
  std::int64_t clicks;  // Those that were imported.
};

// Links in bulk. Calls may block, and are safe from any thread.
class TransferRepo {
 public:
  virtual ~TransferRepo() = default;

  // One for each.
  virtual Result<std::vector<std::optional<Holder>>> holders(
      std::span<const link::LinkKey> keys) = 0;

  // For each, whether its owner has a link to its target with its Description, or with any if
  // that is empty.
  virtual Result<std::vector<bool>> have_twins(std::span<const link::Link* const> links) = 0;

  // With their aliases and counts. Durable on success. If any code is taken, stores nothing and
  // fails with `code_taken`.
  virtual Result<void> store(std::span<const link::Link* const> links) = 0;

  // How many links `store` is best given next. More are faster, but keep other writers waiting.
  [[nodiscard]] virtual std::size_t batch_size(bool is_core_contended) const = 0;

  // The links that follow `after`, a place in the order of creation, which edits do not change. In
  // any state, and anyone's if there is no owner. As many as an export should hold at once.
  virtual Result<std::vector<link::Link>> page(std::optional<AccountId> owner,
                                               link::Cursor after) = 0;
};

}  // namespace tinyhop::transfer
