#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "domain/certificate/source.hpp"
#include "infra/tls/identity.hpp"

namespace tinyhop::tls {

// The operator's own certificates. Safe from any thread.
class CertificateFiles final : public Identities, public certificate::Source {
 public:
  // Each certificate goes with the key at its place. Fails unless every pair can be used.
  static Result<std::unique_ptr<CertificateFiles>> open(std::span<const std::string> certificates,
                                                        std::span<const std::string> keys,
                                                        std::string default_host,
                                                        const Clock& clock);

  CertificateFiles(std::string default_host, const Clock& clock)
      : default_host_(std::move(default_host)), clock_(clock) {}

  // Takes up the pairs that have changed, and says whether any has. One that cannot be used, as
  // between the writes of its two files, is an error, and is served as it was. For one thread.
  Result<bool> reload();

  [[nodiscard]] IdentityPtr for_host(std::string_view host) const override;

  [[nodiscard]] certificate::State state_of(const domains::Domain& domain) const override;
  Result<void> retry(const account::Actor& actor, const domains::Domain& domain) override;

 private:
  struct Pair {
    std::string certificate_path;
    std::string key_path;
    std::string text{};  // Of both files, when `identity` was read.
    IdentityPtr identity{};
    std::string error{};
  };

  Result<bool> reload(Pair& pair);
  [[nodiscard]] const Pair* covering(std::string_view host) const;

  std::string default_host_;
  const Clock& clock_;

  mutable std::mutex mutex_;  // Guards each pair's `identity` and `error`.
  std::vector<Pair> pairs_;
};

}  // namespace tinyhop::tls
