#pragma once

#include <fmt/format.h>

#include <span>
#include <string>

#include "domain/ids.hpp"
#include "infra/db/connection.hpp"

namespace tinyhop::db {

// Any number of ids as one parameter.
class IdList {
 public:
  IdList(Engine engine, std::span<const LinkId> ids) : is_json_(engine == Engine::sqlite) {
    text_ = is_json_ ? '[' : '{';
    for (const LinkId id : ids) {
      if (text_.size() > 1) text_ += ',';
      text_ += std::to_string(static_cast<std::int64_t>(id));
    }
    text_ += is_json_ ? ']' : '}';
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
