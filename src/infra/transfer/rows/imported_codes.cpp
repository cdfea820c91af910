#include "infra/transfer/rows/imported_codes.hpp"

#include <algorithm>

#include "domain/base/ascii.hpp"
#include "domain/base/percent.hpp"
#include "infra/transfer/cells.hpp"

namespace tinyhop::transfer {
namespace {

// A visit to `/menu/` or `/menu%20` finds `menu`.
std::string code_in_path(std::string_view path) {
  const std::string code = percent::decode(path);
  const std::size_t first = code.find_first_not_of("/ ");
  if (first == std::string::npos) return {};
  return code.substr(first, code.find_last_not_of("/ ") - first + 1);
}

// Such as `s.example` or `localhost:8080`, but not `docs` or `v1.2`.
bool looks_like_host(std::string_view segment) {
  const std::string_view name = ascii::take_until(segment, ':');
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return name == "localhost";
  const std::string_view ending = name.substr(dot + 1);
  const bool is_ip_address = std::ranges::count(name, '.') == 3;
  return dot > 0 && (is_ip_address || (ending.size() >= 2 && !ascii::is_digit(ending.front())));
}

// The scheme may be missing, and a bare code is taken too.
struct ShortUrl {
  explicit ShortUrl(std::string_view text) {
    const std::size_t scheme = text.find("://");
    if (scheme != text.npos) text.remove_prefix(scheme + 3);
    const std::size_t slash = text.find('/');
    if (scheme != text.npos || (slash != text.npos && looks_like_host(text.substr(0, slash)))) {
      text = text.substr(0, text.find_first_of("?#"));
      host = ascii::lower(ascii::take_until(text, '/'));
    }
    code = code_in_path(text);
  }

  std::string host;
  std::string code;
};

// A CSV cell has commas between them, and so escapes those inside. A JSON list has a line each.
std::vector<std::string> native_aliases(std::string_view cell) {
  if (cell.contains('\n')) return items_of(cell, "");
  std::vector<std::string> aliases = items_of(cell, ", |");
  for (std::string& alias : aliases) alias = percent::decode(alias);
  return aliases;
}

// The other ways to write nothing, such as `none`, may well be codes.
std::string_view code_cell(std::string_view cell) {
  return is_null(cell) || cell == "-" || cell == "N/A" ? "" : cell;
}

Result<ShortUrl> main_short_url(const Record& record) {
  const std::string_view code = code_cell(record[Field::code]);
  const std::string_view whole = code_cell(record[Field::short_url]);
  ShortUrl url(whole);
  if (is_spreadsheet_error(code) || (code.empty() && is_spreadsheet_error(whole))) {
    return Error{Fault::invalid, "a spreadsheet has put an error in its place", "code"};
  }
  if (code.contains("://")) {
    url = ShortUrl(code);
  } else if (!code.empty()) {
    url.code = code_in_path(code);
    if (url.code.empty()) return Error{Fault::invalid, "is only a slash", "code"};
  }
  if (url.code.empty() && !url.host.empty()) {
    return Error{Fault::invalid, "has no code after its domain", "short_url"};
  }
  return url;
}

}  // namespace

Result<void> read_codes(ImportedLink& imported, const Record& record) {
  const std::string& cell = record[Field::domain];
  const std::string domain = is_blank(cell) || cell == "DEFAULT" ? "" : ascii::lower(cell);
  if (imported.is_native) {
    if (!record[Field::code].empty()) imported.request.code = record[Field::code];
    if (!domain.empty()) imported.source_domains = {domain};
    imported.aliases = native_aliases(record[Field::aliases]);
    return {};
  }

  std::vector<ShortUrl> urls{TRY(main_short_url(record))};
  if (!domain.empty()) urls.front().host = domain;
  for (const std::string& alias : items_of(record[Field::aliases], ", |")) {
    if (!is_blank(alias)) urls.emplace_back(alias);
  }
  // The aliases are Bitly's custom links, of which the first is the one that people know.
  if (urls.size() > 1) std::swap(urls[0], urls[1]);
  for (ShortUrl& url : urls) {
    if (!url.host.empty() && !std::ranges::contains(imported.source_domains, url.host)) {
      imported.source_domains.push_back(std::move(url.host));
    }
    if (url.code.empty()) continue;
    if (imported.request.code) {
      imported.aliases.push_back(std::move(url.code));
    } else {
      imported.request.code = std::move(url.code);
    }
  }
  return {};
}

}  // namespace tinyhop::transfer
