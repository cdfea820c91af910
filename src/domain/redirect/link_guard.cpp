#include "domain/redirect/link_guard.hpp"

namespace tinyhop::redirect {

Result<Admission> LinkGuard::check(LinkId link, const Challenge& challenge,
                                   const GuardAttempt& attempt) {
  // Read first, so that a flood on a link that is used up writes nothing.
  if (challenge.max_visits && TRY(admissions_.used(link)) >= *challenge.max_visits) {
    return Admission::used_up;
  }
  const bool needs_form =
      !challenge.password_hash.empty() || challenge.confirm || !attempt.is_person;
  if (needs_form && !attempt.sent_form) return Admission::pending;
  if (checks_password(challenge, attempt.sent_form)) TRY(check_password(link, challenge, attempt));
  if (!challenge.max_visits) return Admission::granted;
  const bool got_one = TRY(admissions_.use_one(link, *challenge.max_visits));
  return got_one ? Admission::granted : Admission::used_up;
}

Result<void> LinkGuard::check_password(LinkId link, const Challenge& challenge,
                                       const GuardAttempt& attempt) {
  if (attempt.password.empty()) return Error{Fault::forbidden, "a password is needed", "password"};
  TRY(limits_.guess(attempt.address, link));
  if (!passwords_.matches(std::string(challenge.password_hash), attempt.password)) {
    return Error{Fault::forbidden, "that password is not right", "password"};
  }
  limits_.guess_succeeded(attempt.address, link);
  return {};
}

}  // namespace tinyhop::redirect
