#pragma once

#include <cstddef>

#include "infra/http/server/workspace.hpp"

namespace tinyhop::http {

// What one connection holds of the server's `Shares`. For its loop's thread only.
//
// A seat counts against the peer, as a proxy's connection carries many clients' requests. Memory
// counts against the client of the latest request. Whatever is taken away, the waker is called.
class Holdings {
 public:
  Holdings(const Workspace& workspace, const IpAddress& peer, Waker waker)
      : workspace_(workspace),
        peer_(peer),
        client_(peer),
        seat_(workspace.shares.connections, waker),
        encrypted_seat_(workspace.shares.encrypted, waker),
        handshake_(workspace.shares.handshakes, waker),
        leaving_seat_(workspace.shares.leaving, waker),
        received_(workspace.shares.received_bytes, waker),
        unsent_(workspace.shares.unsent_bytes, waker) {}

  [[nodiscard]] bool take_seat(bool is_encrypted) {
    const auto take = [&](Quota::Claim& claim) { return claim.resize(peer_, 1, workspace_.now); };
    return (!is_encrypted || (take(handshake_) && take(encrypted_seat_))) && take(seat_);
  }

  void end_handshake() { handshake_.release(); }

  [[nodiscard]] bool has_lost_seat() const {
    return seat_.is_revoked() || encrypted_seat_.is_revoked() || handshake_.is_revoked() ||
           leaving_seat_.is_revoked();
  }

  // For one that got no seat or has lost it. False if it cannot even stay to say so.
  [[nodiscard]] bool take_leaving_seat() {
    if (!leaving_seat_.is_revoked()) workspace_.shares.refused_connections.add(workspace_.now);
    for (Quota::Claim* claim : {&seat_, &encrypted_seat_, &handshake_}) claim->release();
    return leaving_seat_.resize(peer_, 1, workspace_.now);
  }

  // Of a peer's seats, the first to go is the one that has waited longest for the peer itself.
  void note_wait(bool is_for_client) {
    const Tick start = is_for_client ? workspace_.now : Tick::max();
    seat_.age_from(start);
    encrypted_seat_.age_from(start);
    leaving_seat_.age_from(start);
  }

  void charge_to(const Request& request) {
    client_ = limit::Caller(workspace_.options.client_of(request));
  }

  // Each is false, and holds nothing, if the bytes must be let go.
  bool hold_received(std::size_t size) {
    return hold(received_, size, workspace_.shares.refused_received);
  }
  bool hold_unsent(std::size_t size) {
    return hold(unsent_, size, workspace_.shares.refused_unsent);
  }

 private:
  bool hold(Quota::Claim& claim, std::size_t size, RefusalTally& refusals) const {
    if (claim.resize(client_, size, workspace_.now)) return true;
    refusals.add(workspace_.now);
    return false;
  }

  const Workspace& workspace_;
  limit::Caller peer_;
  limit::Caller client_;
  Quota::Claim seat_;
  Quota::Claim encrypted_seat_;
  Quota::Claim handshake_;
  Quota::Claim leaving_seat_;
  Quota::Claim received_;
  Quota::Claim unsent_;
};

}  // namespace tinyhop::http
