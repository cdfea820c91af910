#include "infra/tls/certificate_files.hpp"

#include <ranges>

#include "infra/system/small_file.hpp"

namespace tinyhop::tls {

Result<std::unique_ptr<CertificateFiles>> CertificateFiles::open(
    std::span<const std::string> certificates, std::span<const std::string> keys,
    std::string default_host, const Clock& clock) {
  auto files = std::make_unique<CertificateFiles>(std::move(default_host), clock);
  for (const auto& [certificate, key] : std::views::zip(certificates, keys)) {
    files->pairs_.push_back({certificate, key});
  }
  TRY(files->reload());
  return files;
}

Result<bool> CertificateFiles::reload() {
  bool has_changed = false;
  std::optional<Error> failure;
  for (Pair& pair : pairs_) {
    const Result<bool> reloaded = reload(pair);
    const std::scoped_lock lock(mutex_);
    pair.error = reloaded ? "" : reloaded.error().message();
    if (!reloaded) failure = Error{reloaded.error().fault, pair.error};
    has_changed |= reloaded && *reloaded;
  }
  if (failure) return *failure;
  return has_changed;
}

// By content, as certificate clients replace files in every way, and some keep their dates.
Result<bool> CertificateFiles::reload(Pair& pair) {
  const std::string certificate_name = "tls.certificate " + pair.certificate_path;
  const std::string key_name = "tls.key " + pair.key_path;
  const std::string chain =
      TRY(system::read_small_file(pair.certificate_path).in(certificate_name));
  const std::string key = TRY(system::read_small_file(pair.key_path).in(key_name));
  if (pair.identity && chain + key == pair.text) return false;

  Result<Identity> identity = Identity::parse(chain, key);
  if (!identity) {
    const bool is_key = identity.error().field == "key";
    return std::move(identity).error().in(is_key ? key_name : certificate_name);
  }
  pair.text = chain + key;
  const std::scoped_lock lock(mutex_);
  pair.identity = std::make_shared<const Identity>(*std::move(identity));
  return true;
}

const CertificateFiles::Pair* CertificateFiles::covering(std::string_view host) const {
  const auto found =
      std::ranges::find_if(pairs_, [&](const Pair& pair) { return pair.identity->covers(host); });
  return found == pairs_.end() ? nullptr : &*found;
}

IdentityPtr CertificateFiles::for_host(std::string_view host) const {
  const std::scoped_lock lock(mutex_);
  const Pair* pair = pairs_.size() == 1 ? &pairs_.front() : covering(host);
  if (pair == nullptr) pair = covering(default_host_);
  return (pair != nullptr ? *pair : pairs_.front()).identity;
}

certificate::State CertificateFiles::state_of(const domains::Domain& domain) const {
  const std::scoped_lock lock(mutex_);
  const Pair* pair = covering(domain.name);
  if (pair == nullptr) {
    return {.status = certificate::State::Status::failed,
            .error = "no file of tls.certificate is for this name"};
  }
  certificate::State state = certificate::State::of(pair->identity->validity(), clock_.now());
  state.error = pair->error;
  return state;
}

Result<void> CertificateFiles::retry(const account::Actor& /*actor*/,
                                     const domains::Domain& /*domain*/) {
  return Error{Fault::conflict,
               "certificates come from the files of tls.certificate, which are read again "
               "whenever they change"};
}

}  // namespace tinyhop::tls
