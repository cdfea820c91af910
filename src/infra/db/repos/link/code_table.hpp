#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/link/link.hpp"
#include "domain/url/unicode.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

// A code or an alias of a link.
struct LinkCode {
  const link::Link* link;
  std::string_view code;
};

// For packed options, which a plain link lacks.
inline Value blob_or_null(std::string_view bytes) {
  return bytes.empty() ? Value(std::nullopt) : Value(Blob{bytes});
}

// The rows of `codes`. That of an alias has no target or options, which may be large and are in
// `links`. A chosen code with capitals has such a row under `url::in_any_case` too. If codes of
// several links come to the same, that row is ambiguous, and names no link.
class CodeTable {
 public:
  explicit CodeTable(const url::Unicode& unicode) : unicode_(unicode) {}

  // The result says which were free.
  static std::vector<std::int64_t> claim(Transaction& transaction, std::span<const LinkCode> codes);

  void claim_caseless(Transaction& transaction, std::span<const link::Link* const> links) const;

  // Every row that names the link.
  void rewrite(Transaction& transaction, const link::Link& link) const;

  // For a link that has changed hands, whose earlier owner must not take a spelling of it.
  void disown_ambiguous(Connection& sql, const link::Link& link) const;

 private:
  [[nodiscard]] std::vector<std::string> caseless_codes_of(const link::Link& link) const;

  const url::Unicode& unicode_;
};

}  // namespace tinyhop::db
