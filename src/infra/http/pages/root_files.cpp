#include "infra/http/pages/root_files.hpp"

#include <fstream>

#include "infra/http/routing/replies.hpp"

namespace tinyhop::http::pages {
namespace {

constexpr std::string_view plain_text = "text/plain; charset=utf-8";

// Short links are left open, so that a crawler credits their targets.
std::string default_robots_txt(const std::string& base) {
  std::string rules = "User-agent: *\n";
  for (const char* path : {"/_/", "/api/", "/*+$"}) rules += "Disallow: " + base + path + '\n';
  return rules;
}

// Never a type that a browser would run, as these files share an origin with the session's cookie.
std::string_view type_of_root_file(const std::filesystem::path& file) {
  const bool is_json =
      file.extension() == ".json" || file.filename() == "apple-app-site-association";
  return is_json ? "application/json" : plain_text;
}

Error no_root_file() {
  return {Fault::not_found, "there is no such file"};
}

Result<Response> read_root_file(const std::filesystem::path& folder, const std::string& name) {
  constexpr std::uintmax_t largest = std::uintmax_t{1024} * 1024;
  if (folder.empty()) return no_root_file();
  const std::filesystem::path file = folder / name;
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(file, failure);  // Of regular files only.
  if (failure) return no_root_file();
  if (size > largest) return Error{Fault::forbidden, "a file of over 1 MiB is not served"};

  std::string content(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(content.data(), std::ssize(content))) {
    return Error{Fault::forbidden, "the server cannot read this file"};
  }
  return reply(200, type_of_root_file(file), std::move(content));
}

Result<Response> answer_challenge(certificate::CertificateRepo& certificates,
                                  std::string_view name) {
  constexpr std::string_view challenges = ".well-known/acme-challenge/";
  if (!name.starts_with(challenges)) return no_root_file();
  std::optional<std::string> proof = TRY(certificates.proof_for(name.substr(challenges.size())));
  if (!proof) return no_root_file();
  return reply(200, plain_text, *std::move(proof));
}

}  // namespace

Routes root_file_routes(const std::filesystem::path& folder, const std::string& base_path,
                        certificate::CertificateRepo& certificates) {
  const auto robots = [=](const Call& /*call*/) -> Result<Response> {
    Result<Response> own = read_root_file(folder, "robots.txt");
    if (!own.is(Fault::not_found)) return own;
    return reply(200, plain_text, default_robots_txt(base_path));
  };
  const auto well_known = [=, &certificates](const Call& call) -> Result<Response> {
    const std::string name = ".well-known/" + call.captures.at(0);
    if (name.contains("/.")) return no_root_file();  // Parents and hidden files.
    Result<Response> own = read_root_file(folder, name);
    return own.is(Fault::not_found) ? answer_challenge(certificates, name) : own;
  };
  return {
      {Method::get, "/robots.txt", Access::open, Lane::page, robots},
      {Method::get, "/.well-known/{path...}", Access::open, Lane::page, well_known},
  };
}

}  // namespace tinyhop::http::pages
