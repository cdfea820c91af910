#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "domain/account/credentials/manage_tokens.hpp"
#include "domain/base/sequence.hpp"
#include "domain/keygen/key_generator.hpp"
#include "domain/limit/limits.hpp"
#include "domain/link/link_repo.hpp"
#include "domain/link/services/link_builder.hpp"

namespace tinyhop::link {

struct Created {
  Link link;
  bool reused = false;
  std::string manage_token{};  // For an anonymous creator, unless the link is shared.
  bool is_new = true;          // Neither reused nor made by an earlier request with the same key.
};

// Who gets an earlier link back on shortening its target again with no options.
enum class Reuse {
  off,
  owner,   // Its owner.
  global,  // Its owner, and anonymous callers too, who then share one link.
};

// Makes links, for every interface. Calls may block, and are safe from any thread.
class LinkCreator {
 public:
  static constexpr std::size_t max_batch = 1000;
  static constexpr std::size_t max_passwords_in_batch = 100;

  struct Ports {
    LinkRepo& links;
    const LinkRules& rules;
    Sequence& ids;
    keygen::KeyGenerator& generator;
    limit::Limits& limits;
    const account::ManageTokens& manage_tokens;
    const Hasher& hasher;
    const Clock& clock;
  };

  struct Policy {
    bool anonymous = false;
    Reuse reuse = Reuse::owner;
    std::optional<Duration> default_lifetime{};
    std::string secret{};  // Keys the hashes of what is known about a creator.
  };

  LinkCreator(const Ports& ports, Policy policy) : ports_(ports), policy_(std::move(policy)) {}

  // The first checks of a creation, for callers that would rather know before they read it all.
  static Result<void> check_batch_size(std::size_t size);
  [[nodiscard]] Result<void> admit(const account::Actor& actor) const;

  // A repeat of the same request with the same `idempotency_key` gives the first one's link.
  Result<Created> create(const account::Actor& actor, const LinkRequest& request,
                         std::string_view idempotency_key = {});

  // One result for each, in order. A request that could not be read keeps its error.
  Result<std::vector<Result<Created>>> create_all(const account::Actor& actor,
                                                  std::span<const Result<LinkRequest>> requests,
                                                  std::string_view idempotency_key = {});

  struct Order {
    const account::Actor& actor;
    LinkRequest request;
    std::string_view idempotency_key;
  };

  // What `create` would give for each of several callers, from shared commits.
  std::vector<Result<Created>> create_each(std::span<const Order> orders);

 private:
  struct Attempt {
    const account::Actor& actor;
    Result<NewLink> draft;
  };

  Result<void> charge(const account::Actor& actor, std::ptrdiff_t links) const;
  void refund(const account::Actor& actor, std::ptrdiff_t links_not_made) const;
  std::vector<Result<Created>> store_each(std::span<const Attempt> attempts);
  Result<NewLink> keyed_draft(const account::Actor& actor, const LinkRequest& request,
                              std::string_view idempotency_key, std::size_t position) const;

  // Fails as a whole only if the store took none of them.
  Result<std::vector<Result<Created>>> store(std::span<const Attempt> attempts);

  Result<NewLink> draft(const account::Actor& actor, const LinkRequest& request,
                        Origin origin) const;
  Result<url::Code> generate(const url::Target& target, int& attempt) const;
  Result<Created> conclude(const account::Actor& actor, NewLink& draft, Insertion& insertion) const;
  [[nodiscard]] std::string fingerprint(const account::Actor& actor, std::string_view key,
                                        std::size_t position, const LinkRequest& request,
                                        const Link& link) const;

  Ports ports_;
  Policy policy_;
};

}  // namespace tinyhop::link
