#pragma once

#include <string_view>

#include "domain/account/password.hpp"
#include "domain/limit/limits.hpp"
#include "domain/redirect/decide.hpp"

namespace tinyhop::redirect {

// How many of each link's `max_visits` are used. Calls may block, and are safe from any thread.
class AdmissionRepo {
 public:
  virtual ~AdmissionRepo() = default;

  // May lag behind the truth, but is never ahead of it.
  virtual Result<std::int64_t> used(LinkId link) = 0;

  // Uses one, durably, unless `most` are used. Atomic among all processes on the store.
  virtual Result<bool> use_one(LinkId link, std::int64_t most) = 0;
};

// One try at a guarded link.
struct GuardAttempt {
  bool is_person = false;  // Not a bot, a preview or a `HEAD`.
  bool sent_form = false;
  std::string_view password{};
  IpAddress address{};
};

// Decides who gets through a link with a password, a visit limit or a confirmation.
//
// A visit is used before its visitor is told the target, so a crash in between can lose a visit but
// never grant an extra one. Calls may block, and are safe from any thread.
class LinkGuard {
 public:
  LinkGuard(AdmissionRepo& admissions, const account::PasswordHasher& passwords,
            limit::Limits& limits)
      : admissions_(admissions), passwords_(passwords), limits_(limits) {}

  // Whether `check` may take as long as a password hash does.
  static bool checks_password(const Challenge& challenge, bool sent_form) {
    return sent_form && !challenge.password_hash.empty();
  }

  // Stays `pending` until the visitor sends the form: with the password if the link has one. A
  // wrong password is `forbidden`, and one too many `rate_limited`.
  Result<Admission> check(LinkId link, const Challenge& challenge, const GuardAttempt& attempt);

 private:
  Result<void> check_password(LinkId link, const Challenge& challenge, const GuardAttempt& attempt);

  AdmissionRepo& admissions_;
  const account::PasswordHasher& passwords_;
  limit::Limits& limits_;
};

}  // namespace tinyhop::redirect
