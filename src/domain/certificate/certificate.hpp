#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "domain/account/audit.hpp"
#include "domain/base/result.hpp"
#include "domain/certificate/validity.hpp"

namespace tinyhop::certificate {

struct Issued {
  std::string chain;  // PEM, as is the key.
  std::string key;
  Validity validity;
  std::string authority{};  // The URL of its directory.
  Instant received_at{};
};

// All that any instance needs to go on with an order.
struct Order {
  std::string url;
  std::string key;
  std::string token{};  // The authority asks for this over HTTP, and expects `proof`.
  std::string proof{};
  bool is_proof_offered = false;
  Instant placed_at{};
};

// How it has gone since a certificate was last issued.
struct Attempts {
  std::int64_t refusals = 0;
  std::int64_t outages = 0;  // Since the last refusal.
  std::string error{};       // Of the latest step, if that failed.
  Instant next_at{};
  Instant allowed_at{};  // The soonest that the authority's limits allow, even if an admin asks.

  // Puts off the next one.
  void fail(const Error& failure, Instant now);
};

// All that is stored of one name.
struct Certificate {
  std::string name;
  std::int64_t version = 0;  // Rises with each change, and is 0 until it is stored.
  std::optional<Issued> issued{};
  std::optional<Order> order{};
  Attempts attempts{};
};

// Whether a public authority could certify that host, which is in the form of Host::name.
bool is_public_name(std::string_view host);

// Calls may block, are safe from any thread, and are durable on success.
class CertificateRepo {
 public:
  virtual ~CertificateRepo() = default;

  virtual Result<std::vector<Certificate>> all() = 0;
  virtual Result<std::optional<Certificate>> find(std::string_view name) = 0;

  // Of an open order.
  virtual Result<std::optional<std::string>> proof_for(std::string_view token) = 0;

  // Stores it and raises its version. False, with nothing stored, if another has changed it since
  // it was read.
  virtual Result<bool> put(Certificate& certificate,
                           const std::optional<account::AuditEntry>& audit) = 0;

  // Does nothing if it has changed since it was read.
  virtual Result<void> remove(const Certificate& certificate) = 0;
};

}  // namespace tinyhop::certificate
