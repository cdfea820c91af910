#pragma once

#include <libpq-fe.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "domain/base/clock.hpp"
#include "domain/base/result.hpp"

namespace tinyhop::db::postgres {

using Handle = std::unique_ptr<PGconn, decltype(&PQfinish)>;
using ResultHandle = std::unique_ptr<PGresult, decltype(&PQclear)>;

// One of the servers that a URL names. Empty to leave the choice to libpq.
struct Host {
  std::string name{};
  std::string ip{};
  std::string port{};

  bool operator==(const Host&) const = default;
};

enum class Role { primary, replica };

// A postgresql:// URL. Its password and hosts appear in nothing that comes out of here.
class Address {
 public:
  static Result<Address> parse(std::string_view url, Role role);

  [[nodiscard]] Role role() const { return role_; }
  [[nodiscard]] const std::string& database() const { return database_; }

  // Throws a Failure. `patience` is for each host that is tried.
  [[nodiscard]] Handle dial(const Host& host, Duration patience) const;

 private:
  Address(std::string_view url, Role role) : url_(url), role_(role) {}

  [[nodiscard]] std::string causes_in(std::string_view message) const;

  std::string url_;
  Role role_;
  std::string database_;
  std::vector<std::string> hosts_;
};

}  // namespace tinyhop::db::postgres
