#pragma once

#include <string_view>

#include "domain/visit/record/agent.hpp"

// What the values of dimensions are worked out from.
namespace tinyhop::visit {

// A visitor's values are remembered by a hash of every member, so each must be a view of text.
struct VisitorFacts {
  std::string_view user_agent;
  std::string_view referrer;
  std::string_view accept_language;
  std::string_view country;
  std::string_view entry;  // `qr` or `link`.
  std::string_view variant;
};

std::string_view referrer_of(const VisitorFacts& facts, const Agent& agent);
std::string_view language_of(const VisitorFacts& facts, const Agent& agent);
std::string_view variant_of(const VisitorFacts& facts, const Agent& agent);

}  // namespace tinyhop::visit
