#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "domain/base/clock.hpp"
#include "domain/base/result.hpp"
#include "infra/redis/address.hpp"

struct redisContext;

namespace tinyhop::redis {

// A command or a reply. In a reply, arrays are flattened, numbers are decimal and nil is empty.
using Words = std::vector<std::string>;

// One connection, with the files of scripts/ loaded. For one thread at a time. After a failure
// other than `too_large`, which stands for Redis's lack of memory, it must not be used again.
class Connection {
 public:
  static Result<Connection> open(const Address& address, Duration timeout);

  Result<Words> send(const Words& command);

  // `script` is the name of its file.
  Result<Words> run(std::string_view script, const Words& keys, const Words& arguments);

 private:
  using Context = std::unique_ptr<redisContext, void (*)(redisContext*)>;

  explicit Connection(Context context) : context_(std::move(context)) {}

  Result<Words> exchange(const std::vector<std::string_view>& command);

  Context context_;
  std::map<std::string_view, std::string> digests_;
};

}  // namespace tinyhop::redis
