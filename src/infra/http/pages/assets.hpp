#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "domain/base/crypto.hpp"
#include "domain/base/result.hpp"
#include "infra/http/message.hpp"
#include "infra/system/embedded.hpp"

namespace tinyhop::http::pages {

// Style sheets, scripts and images, compressed once. Their addresses share one version, a hash of
// them all, so they can be cached for ever and still name each other by relative paths.
// Safe from any thread.
class Assets {
 public:
  // Takes the files under `assets/`. Throws for one of an unknown kind.
  Assets(const std::vector<embedded::File>& files, const Hasher& hasher);

  [[nodiscard]] const std::string& version() const { return version_; }

  [[nodiscard]] Result<Response> serve(const Request& request, std::string_view version,
                                       std::string_view path) const;

 private:
  struct Asset {
    std::string_view type;
    std::string_view plain;
    std::string gzipped;
  };

  std::map<std::string_view, Asset> assets_;
  std::string version_;
};

}  // namespace tinyhop::http::pages
