#include "domain/limit/local_ledger.hpp"

#include <algorithm>

namespace tinyhop::limit {
namespace {

// `before` is the meter of the charge before this one.
std::optional<Refusal> refusal_of(const Charge& charge, const Meter* meter, const Meter* before) {
  const Allowance& allowance = charge.allowance;
  if (meter == nullptr) return Refusal{&charge, allowance.limit, 0, allowance.window};

  std::int64_t limit = meter->limit();
  if (allowance.mechanism == Mechanism::share) {
    const std::int64_t left = before == nullptr ? 0 : before->limit() - before->used();
    if (charge.cost > left) return std::nullopt;  // The whole refuses it.
    limit = share_of(left + meter->used());
  }
  const std::int64_t remaining = limit - meter->used();
  if (charge.cost <= remaining) return std::nullopt;
  const Duration wait =
      charge.cost > limit ? Duration::max() : meter->time_to_free(charge.cost - remaining);
  return Refusal{&charge, limit, std::max<std::int64_t>(remaining, 0), wait};
}

}  // namespace

std::optional<Refusal> LocalLedger::spend(std::span<const Charge> charges) {
  const std::scoped_lock lock(mutex_);
  const Tick now = clock_.tick();
  std::optional<Refusal> worst;
  opened_.clear();
  for (const Charge& charge : charges) {
    const Meter* before = opened_.empty() ? nullptr : opened_.back();
    opened_.push_back(book_of(charge).open(charge, now));
    const auto refusal = refusal_of(charge, opened_.back(), before);
    if (refusal && (!worst || refusal->wait > worst->wait)) worst = refusal;
  }
  if (worst) return worst;

  for (std::size_t index = 0; index < charges.size(); ++index) {
    const Charge& charge = charges[index];
    opened_[index]->spend(charge.cost);
    book_of(charge).note_change(charge.subject);
  }
  return std::nullopt;
}

void LocalLedger::refund(std::span<const Charge> charges) {
  const std::scoped_lock lock(mutex_);
  const Tick now = clock_.tick();
  for (const Charge& charge : charges) {
    MeterBook& book = book_of(charge);
    if (Meter* meter = book.open(charge, now)) {
      meter->refund(charge.cost);
      book.note_change(charge.subject);
    }
  }
}

MeterBook& LocalLedger::book_of(const Charge& charge) {
  return books_.try_emplace(charge.allowance.name, budget_).first->second;
}

}  // namespace tinyhop::limit
