#pragma once

#include <boost/json/value.hpp>

#include <chrono>
#include <string>
#include <string_view>

#include "infra/outbound/http_client.hpp"

namespace tinyhop::acme {

// An authority's reply, which may have any shape.
class Answer {
 public:
  Answer() = default;
  explicit Answer(outbound::Reply reply);

  [[nodiscard]] const outbound::Reply& reply() const { return reply_; }

  // The string at that JSON pointer, or else empty.
  [[nodiscard]] std::string text(std::string_view pointer) const;

  // How long it asks to be left alone, up to a week.
  [[nodiscard]] std::chrono::seconds retry_after() const;

  // `type` is the last part of an ACME error's, such as `badNonce`.
  [[nodiscard]] bool is_problem(std::string_view type) const;

  // The problem document at that pointer, as certificate::Authority fails.
  [[nodiscard]] Error problem_at(const std::string& pointer) const;

  // Itself, unless its status is not one of success.
  [[nodiscard]] Result<Answer> accepted() &&;

 private:
  outbound::Reply reply_;
  boost::json::value json_;
};

}  // namespace tinyhop::acme
