#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>
#include <span>
#include <string>
#include <utility>

#include "domain/base/ids.hpp"
#include "infra/db/connection.hpp"

namespace tinyhop::db {

// Any number of ids as one parameter.
class IdList {
 public:
  IdList(Engine engine, std::span<const LinkId> ids) : is_json_(engine == Engine::sqlite) {
    const auto numbers = ids | std::views::transform(std::to_underlying<LinkId>);
    text_ = fmt::format(fmt::runtime(is_json_ ? "[{}]" : "{{{}}}"), fmt::join(numbers, ","));
  }

  // It borrows from this.
  [[nodiscard]] Value value() const { return text_; }

  // What follows a column in a condition, given the parameter that has the value.
  [[nodiscard]] std::string holds(std::string_view parameter) const {
    return is_json_ ? fmt::format("IN (SELECT value FROM json_each({}))", parameter)
                    : fmt::format("= ANY (CAST({} AS BIGINT[]))", parameter);
  }

 private:
  bool is_json_;
  std::string text_;
};

}  // namespace tinyhop::db
