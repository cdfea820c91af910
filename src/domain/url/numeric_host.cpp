#include "domain/url/numeric_host.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <span>
#include <vector>

#include "domain/base/ascii.hpp"

namespace tinyhop::url {
namespace {

using Groups = std::vector<std::uint16_t>;
constexpr std::size_t ipv6_groups = 8;

std::optional<std::uint32_t> read_ipv4_number(std::string_view text) {
  if (text == "0x") return 0;
  if (text.starts_with("0x")) return ascii::to_integer<std::uint32_t>(text.substr(2), 16);
  return ascii::to_integer<std::uint32_t>(text, text.starts_with('0') ? 8 : 10);
}

// Up to four numbers. Each is one byte, but for the last, which fills all the bytes that remain.
std::optional<std::uint32_t> read_ipv4(std::string_view text) {
  std::uint32_t address = 0;
  for (unsigned bits_left = 32; bits_left > 0; bits_left -= 8) {
    const bool last = !text.contains('.');
    const auto number = read_ipv4_number(ascii::take_until(text, '.'));
    if (!number || *number >= std::uint64_t{1} << (last ? bits_left : 8)) return std::nullopt;
    if (last) return address | *number;
    address |= *number << (bits_left - 8);
  }
  return std::nullopt;
}

std::string dotted_decimal(std::uint32_t address) {
  const auto byte = [&](unsigned shift) { return std::to_string((address >> shift) & 0xffU); };
  return ascii::join(std::array{byte(24), byte(16), byte(8), byte(0)}, ".");
}

// Groups separated by single colons. The last two may be written in dotted decimal.
std::optional<Groups> read_groups(std::string_view text) {
  if (text.ends_with(':')) return std::nullopt;
  Groups groups;
  while (!text.empty()) {
    const std::string_view part = ascii::take_until(text, ':');
    if (const auto group = ascii::to_integer<std::uint16_t>(part, 16); group && part.size() <= 4) {
      groups.push_back(*group);
      continue;
    }
    const auto ipv4 = read_ipv4(part);
    if (!ipv4 || dotted_decimal(*ipv4) != part || !text.empty()) return std::nullopt;
    groups.push_back(static_cast<std::uint16_t>(*ipv4 >> 16U));
    groups.push_back(static_cast<std::uint16_t>(*ipv4));
  }
  return groups;
}

std::optional<Groups> read_ipv6(std::string_view text) {
  const auto gap = text.find("::");
  if (gap == std::string_view::npos) {
    auto groups = read_groups(text);
    return groups && groups->size() == ipv6_groups ? groups : std::nullopt;
  }
  if (text.find('.') < gap) return std::nullopt;
  auto groups = read_groups(text.substr(0, gap));
  const auto tail = read_groups(text.substr(gap + 2));
  if (!groups || !tail || groups->size() + tail->size() >= ipv6_groups) return std::nullopt;
  groups->resize(ipv6_groups - tail->size());
  groups->insert(groups->end(), tail->begin(), tail->end());
  return groups;
}

std::string colon_hex(std::span<const std::uint16_t> groups) {
  std::string text;
  for (const std::uint16_t group : groups) {
    if (!text.empty()) text += ':';
    std::array<char, 4> digits{};
    text.append(digits.begin(), std::to_chars(digits.begin(), digits.end(), group, 16).ptr);
  }
  return text;
}

// The first of the longest runs of two or more zero groups becomes `::`.
std::string shortest_form(std::span<const std::uint16_t> groups) {
  for (auto length = std::ssize(groups); length >= 2; --length) {
    const auto run = std::search_n(groups.begin(), groups.end(), length, 0);
    if (run == groups.end()) continue;
    return colon_hex({groups.begin(), run}) + "::" + colon_hex({run + length, groups.end()});
  }
  return colon_hex(groups);
}

}  // namespace

bool ends_in_number(std::string_view host) {
  const std::string_view label = host.substr(host.rfind('.') + 1);
  if (label.starts_with("0x")) {
    return label.find_first_not_of("0123456789abcdef", 2) == std::string_view::npos;
  }
  return !label.empty() && std::ranges::all_of(label, ascii::is_digit);
}

std::optional<std::string> canonical_ipv4(std::string_view host) {
  const auto address = read_ipv4(host);
  if (!address) return std::nullopt;
  return dotted_decimal(*address);
}

std::optional<std::string> canonical_ipv6(std::string_view address) {
  const auto groups = read_ipv6(address);
  if (!groups) return std::nullopt;
  constexpr std::array<std::uint16_t, 6> mapped{0, 0, 0, 0, 0, 0xffff};
  if (std::equal(mapped.begin(), mapped.end(), groups->begin())) {
    return dotted_decimal((std::uint32_t{(*groups)[6]} << 16U) | (*groups)[7]);
  }
  return '[' + shortest_form(*groups) + ']';
}

}  // namespace tinyhop::url
