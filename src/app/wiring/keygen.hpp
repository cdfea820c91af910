#pragma once

#include <memory>
#include <optional>
#include <span>

#include "app/wiring/core.hpp"
#include "domain/keygen/key_generator.hpp"
#include "domain/keygen/pool_filler.hpp"
#include "infra/db/repos/link/db_link_count_repo.hpp"
#include "infra/db/repos/link/db_pool_repo.hpp"

namespace tinyhop::app {

// The counter by which that generator numbers its codes. Empty if it does not count.
std::string counter_of(const Settings::Generator& generator);

// The generator that `generator.type` names.
class Keygen {
 public:
  static Result<std::unique_ptr<Keygen>> open(Core& core);

  explicit Keygen(Core& core) : core_(core) {}

  keygen::KeyGenerator& generator() { return *generator_; }
  keygen::PoolRepo& pool() { return pool_; }

  // Fails with `invalid` unless the generator is `pool`.
  Result<keygen::PoolFiller*> filler();

  // Long-retired codes, already removed from `codes`, go back to the pool.
  Result<void> recycle(std::span<const url::Code> codes) { return TRY(filler())->recycle(codes); }

 private:
  using Generator = std::unique_ptr<keygen::KeyGenerator>;

  Result<Generator> make_generator();
  Result<Generator> make_pool_generator();
  const keygen::Numbering& ascending();
  const keygen::Numbering& shuffled(std::string key);

  Core& core_;
  db::DbLinkCountRepo link_count_{core_.database};
  db::DbPoolRepo pool_{core_.database};
  std::unique_ptr<Random> fast_random_;
  std::unique_ptr<keygen::Numbering> numbering_;
  std::optional<keygen::PoolFiller> filler_;
  Generator generator_;
};

}  // namespace tinyhop::app
