#pragma once

#include <initializer_list>
#include <memory>

#include "domain/limit/ledger.hpp"
#include "domain/limit/limits.hpp"

namespace tinyhop::limit {

// As in the settings. All are positive, except that 0 switches a limit on redirects off.
struct Rates {
  std::size_t anonymous_creations_per_hour;
  std::size_t lookups_per_minute;
  std::size_t reports_per_hour;
  std::size_t failed_sign_ins_per_hour;
  std::size_t key_requests_per_second;
  std::size_t key_burst;
  std::size_t global_creations_per_minute;
  std::size_t redirects_per_address_per_minute;
  std::size_t global_redirects_per_second;
};

// Says which allowances a request draws on, and leaves the counting to a ledger.
class Policy final : public Limits {
 public:
  Policy(const Rates& rates, std::unique_ptr<Ledger> ledger);

  Result<void> request(const Requester& from) override;
  Result<void> creation(const Requester& from, std::int64_t count) override;
  void links_not_made(const Caller& caller, std::int64_t count) override;
  Result<void> lookup(const IpAddress& address) override;
  Result<void> report(const IpAddress& address) override;
  Result<void> sign_in(const IpAddress& address, std::string_view name) override;
  void sign_in_succeeded(const IpAddress& address, std::string_view name) override;
  Result<void> guess(const IpAddress& address, LinkId link) override;
  void guess_succeeded(const IpAddress& address, LinkId link) override;
  Result<void> redirect(const IpAddress& address) override;

 private:
  // For attempts at the password of something with a name.
  struct Attempts {
    Allowance by_address;
    Allowance by_name;
    Allowance by_network;
  };

  [[nodiscard]] std::int64_t cost_of(const Requester& from) const;
  Result<void> attempt(const Attempts& attempts, const IpAddress& address, std::string_view name);
  void take_back(const Attempts& attempts, const IpAddress& address, std::string_view name);
  Result<void> spend(std::initializer_list<Charge> charges);

  std::unique_ptr<Ledger> ledger_;
  Allowance requests_;
  Allowance anonymous_creations_;
  Allowance all_creations_;
  Allowance creation_share_;
  Allowance lookups_;
  Allowance reports_;
  Attempts sign_ins_;
  Attempts guesses_;
  Allowance redirects_;
  Allowance all_redirects_;
};

class Unlimited final : public Limits {
 public:
  Result<void> request(const Requester& /*from*/) override { return {}; }
  Result<void> creation(const Requester& /*from*/, std::int64_t /*count*/) override { return {}; }
  void links_not_made(const Caller& /*caller*/, std::int64_t /*count*/) override {}
  Result<void> lookup(const IpAddress& /*address*/) override { return {}; }
  Result<void> report(const IpAddress& /*address*/) override { return {}; }
  Result<void> sign_in(const IpAddress& /*address*/, std::string_view /*name*/) override {
    return {};
  }
  void sign_in_succeeded(const IpAddress& /*address*/, std::string_view /*name*/) override {}
  Result<void> guess(const IpAddress& /*address*/, LinkId /*link*/) override { return {}; }
  void guess_succeeded(const IpAddress& /*address*/, LinkId /*link*/) override {}
  Result<void> redirect(const IpAddress& /*address*/) override { return {}; }
};

}  // namespace tinyhop::limit
