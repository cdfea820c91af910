#pragma once

#include <stop_token>

#include "domain/visit/record/click_spill.hpp"
#include "domain/visit/record/journal_repo.hpp"
#include "domain/visit/store/unreadable.hpp"
#include "infra/redis/client.hpp"

namespace tinyhop::redis {

// Batches of clicks, in a sorted set for each writer. None has a TTL, so none is evicted.
class RedisClickSpill final : public visit::ClickSpill {
 public:
  RedisClickSpill(Client& client, std::string_view prefix, const Clock& clock)
      : client_(client), sizes_key_(std::string(prefix) + "clicks"), clock_(clock) {}

  Result<std::int64_t> last_of(std::int64_t writer) override;
  Result<void> put(std::int64_t last, std::span<const visit::Batch> batches) override;

  // Moves every writer's batches to the journal, where those that cannot be read are set aside. Any
  // number of instances may do so at once.
  Result<void> empty_into(visit::JournalRepo& journal, visit::UnreadableVisits& unreadable,
                          const std::stop_token& stop);

 private:
  // Returns whether there were any.
  Result<bool> move_oldest(const std::string& writer, visit::JournalRepo& journal,
                           visit::UnreadableVisits& unreadable);

  [[nodiscard]] std::string spill_key(const std::string& writer) const {
    return sizes_key_ + ':' + writer;
  }

  Client& client_;
  std::string sizes_key_;
  const Clock& clock_;
};

}  // namespace tinyhop::redis
