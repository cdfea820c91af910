#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "domain/base/sequence.hpp"
#include "domain/keygen/key_generator.hpp"
#include "domain/transfer/transfer_repo.hpp"

namespace tinyhop::transfer {

// Stores the links that an ImportCheck has admitted, and never changes one that exists. Serves one
// import, on one thread at a time.
class Importer {
 public:
  struct Ports {
    TransferRepo& repo;
    Sequence& ids;
    keygen::KeyGenerator& generator;
  };

  enum class Fate {
    imported,
    present,  // Its owner has it already: the same code and target, or without a code, a twin.
    code_taken,
    alias_taken,
  };

  // A rehearsal stores nothing and draws no codes. It remembers a hash of each code instead.
  Importer(const Ports& ports, bool is_rehearsal) : ports_(ports), is_rehearsal_(is_rehearsal) {}

  [[nodiscard]] std::size_t batch_size(bool is_core_contended) const {
    return ports_.repo.batch_size(is_core_contended);
  }

  // In one commit. Of two links with one code, the first wins.
  Result<std::vector<Fate>> settle(std::span<link::Link> links);

 private:
  Result<std::vector<Fate>> judge(std::span<const link::Link> links);
  Fate judge_codes(const link::Link& link, std::span<const link::LinkKey> keys,
                   std::span<const std::optional<Holder>> holders);
  Result<void> draw_codes(std::vector<link::Link*> links);

  Ports ports_;
  bool is_rehearsal_;

  // For each code that is to be stored, where it leads and for whom. Both as hashes.
  std::unordered_map<std::size_t, std::size_t> promised_;
};

}  // namespace tinyhop::transfer
