#include "infra/http/pages/assets.hpp"

#include <stdexcept>

#define ZLIB_CONST
#include <zlib.h>

namespace tinyhop::http::pages {
namespace {

std::string_view media_type_of(std::string_view path) {
  if (path.ends_with(".css")) return "text/css; charset=utf-8";
  if (path.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (path.ends_with(".json")) return "application/json";
  if (path.ends_with(".svg")) return "image/svg+xml";
  if (path.ends_with(".png")) return "image/png";
  if (path.ends_with(".ico")) return "image/x-icon";
  throw std::logic_error("no media type is known for " + std::string(path));
}

std::string gzip(std::string_view plain) {
  constexpr int with_gzip_header = 16;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, MAX_WBITS + with_gzip_header,
                   MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  std::string packed(deflateBound(&stream, plain.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(plain.data());
  stream.avail_in = static_cast<uInt>(plain.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);  // Cannot fail with `deflateBound` bytes of room.
  deflateEnd(&stream);
  return packed.substr(0, stream.total_out);
}

bool accepts_gzip(const Request& request) {
  for (std::string_view codings = request.header("Accept-Encoding"); !codings.empty();) {
    std::string_view coding = ascii::take_until(codings, ',');
    if (!ascii::equal_ignoring_case(ascii::trim(ascii::take_until(coding, ';')), "gzip")) continue;
    return coding.empty() || coding.find_first_of("123456789") != std::string_view::npos;  // q > 0
  }
  return false;
}

}  // namespace

Assets::Assets(const std::vector<embedded::File>& files, const Hasher& hasher) {
  std::string digests;
  for (auto [path, content] : files) {
    if (ascii::take_until(path, '/') != "assets") continue;
    assets_.emplace(path, Asset{media_type_of(path), content, gzip(content)});
    digests.append(path).append(hasher.sha256(content).hex());
  }
  version_ = hasher.sha256(digests).hex().substr(0, 12);
}

Result<Response> Assets::serve(const Request& request, std::string_view version,
                               std::string_view path) const {
  const auto found = assets_.find(path);
  if (version != version_ || found == assets_.end()) {
    return Error{Fault::not_found, "there is no such asset in this version; reload the page"};
  }
  const Asset& asset = found->second;
  const bool packed = accepts_gzip(request);
  Response response{.headers = {{"Content-Type", std::string(asset.type)},
                                {"Cache-Control", "public, max-age=31536000, immutable"},
                                {"Vary", "Accept-Encoding"},
                                {"X-Content-Type-Options", "nosniff"}},
                    .body = packed ? asset.gzipped : std::string(asset.plain)};
  if (packed) response.headers.emplace_back("Content-Encoding", "gzip");
  return response;
}

}  // namespace tinyhop::http::pages
