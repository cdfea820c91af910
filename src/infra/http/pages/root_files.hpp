#pragma once

#include <filesystem>
#include <string>

#include "domain/certificate/certificate.hpp"
#include "infra/http/routing/route.hpp"

namespace tinyhop::http::pages {

// `robots.txt` and `.well-known/` from the operator's folder, which may be empty for none. Files
// are read at each request, so that a certificate client's challenge is served once it is written.
// The challenges of this service's own orders come from `certificates`.
Routes root_file_routes(const std::filesystem::path& folder, const std::string& base_path,
                        certificate::CertificateRepo& certificates);

}  // namespace tinyhop::http::pages
