#include "infra/transfer/import_notes.hpp"

#include <fmt/format.h>

#include <array>

namespace tinyhop::transfer {
namespace {

// What a source's links can have, and a file of it that lacks `column` does not show.
struct Omission {
  std::string_view source;
  std::string_view column;
  std::string_view what;
};

constexpr auto omissions = std::to_array<Omission>({
    {"Dub", "has_password", "passwords, expiry times or redirect rules"},
    {"Shlink", "expires_at", "start times, expiry times or visit limits"},
    {"Short.io", "has_password", "passwords"},
    {"Rebrandly", "has_password", "passwords"},
});

}  // namespace

std::vector<std::string> notes_on(const FileReader& reader, bool is_at_end) {
  std::vector<std::string> notes;
  const Columns& columns = reader.columns();
  for (const auto& [source, column, what] : omissions) {
    if (source != columns.source().name || columns.has(column_named(column).value())) continue;
    notes.push_back(fmt::format(
        "This {} export cannot carry {}. A link that had any comes in open, without them.", source,
        what));
  }
  if (is_at_end) {
    const Layout& layout = reader.layout();
    if (auto shortfall = layout.pages.shortfall(layout.rows)) notes.push_back(*shortfall);
  }
  return notes;
}

}  // namespace tinyhop::transfer
