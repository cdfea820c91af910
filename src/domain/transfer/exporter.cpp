#include "domain/transfer/exporter.hpp"

namespace tinyhop::transfer {

Result<Exporter> Exporter::open(TransferRepo& repo, const link::LinkRules& rules,
                                const account::Actor& actor,
                                const std::optional<std::string>& owner) {
  Exporter exporter(repo);
  if (owner) {
    exporter.owners_.emplace_back(TRY(rules.own_account(*owner, actor)).id);
  } else if (actor.spans_owners) {
    exporter.owners_.emplace_back();
  } else if (actor.is_user()) {
    exporter.owners_.assign(actor.teams.begin(), actor.teams.end());
    exporter.owners_.emplace_back(actor.id);
  }
  return exporter;
}

Result<std::vector<link::Link>> Exporter::next() {
  for (; !owners_.empty(); owners_.pop_back(), last_ = start) {
    auto links = TRY(repo_->page(owners_.back(), last_));
    if (links.empty()) continue;
    last_ = link::Cursor::at(links.back(), link::Order::newest);
    return links;
  }
  return std::vector<link::Link>();
}

}  // namespace tinyhop::transfer
