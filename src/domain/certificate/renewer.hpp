#pragma once

#include <stop_token>
#include <vector>

#include "domain/base/log.hpp"
#include "domain/certificate/authority.hpp"
#include "domain/certificate/stored_certificates.hpp"

namespace tinyhop::certificate {

// Orders a certificate for each domain that lacks one, and another before it ends. For one thread
// at a time, on any number of instances.
//
// An order goes in short steps, and each is stored. An instance claims a step by moving the name's
// next attempt a minute ahead, which only one can do. So a fleet orders once, and whatever stops
// one instance, the next step is any other's.
class Renewer {
 public:
  struct Ports {
    const domains::Domains& domains;
    StoredCertificates& stored;
    CertificateRepo& repo;
    Authority& authority;
    const Clock& clock;
    Log& log;
  };

  static constexpr std::size_t most_open_orders = 8;

  explicit Renewer(const Ports& ports) : ports_(ports) {}

  // Takes each step that is due. Fails only if the store does.
  Result<void> run(const std::stop_token& stop);

 private:
  [[nodiscard]] std::vector<Certificate> due() const;
  [[nodiscard]] bool needs_order(const Certificate& certificate, Instant now) const;
  Result<void> take_step(Certificate certificate, const std::stop_token& stop);
  Result<void> ask_authority(Certificate& certificate, const std::stop_token& stop);
  Result<void> accept(Certificate& certificate, Issued issued);
  void note_failure(Certificate& certificate, const Error& failure);
  Result<void> resume_default();
  Result<void> forget_unwanted();

  Ports ports_;
  Instant started_ = ports_.clock.now();
  bool has_resumed_ = false;
  Tick paused_until_{};
};

}  // namespace tinyhop::certificate
