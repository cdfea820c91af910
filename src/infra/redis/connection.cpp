#include "infra/redis/connection.hpp"

#include <hiredis/hiredis.h>

#include <cerrno>
#include <span>

#include "infra/system/embedded.hpp"

namespace tinyhop::redis {
namespace {

void flatten_into(Words& words, const redisReply& reply) {
  if (reply.type == REDIS_REPLY_ARRAY) {
    for (const redisReply* part : std::span(reply.element, reply.elements)) {
      flatten_into(words, *part);
    }
  } else if (reply.type == REDIS_REPLY_INTEGER) {
    words.push_back(std::to_string(reply.integer));
  } else {
    words.emplace_back(std::string_view(reply.str, reply.len));
  }
}

}  // namespace

Result<Connection> Connection::open(const Address& address, Duration timeout) {
  const timeval limit{timeout.count() / 1000, timeout.count() % 1000 * 1000};
  Context context(redisConnectWithTimeout(address.host.c_str(), address.port, limit), redisFree);
  if (!context) throw std::bad_alloc();
  if (context->err != 0 || redisSetTimeout(context.get(), limit) != REDIS_OK) {
    return Error{Fault::unavailable, context->errstr};
  }

  Connection connection(std::move(context));
  if (!address.password.empty()) {
    TRY(connection.send(
        {"AUTH", address.user.empty() ? "default" : address.user, address.password}));
  }
  TRY(connection.send({"SELECT", std::to_string(address.database)}));
  for (const embedded::File& script : embedded::redis_scripts()) {
    const Words digest = TRY(connection.exchange({"SCRIPT", "LOAD", script.content}));
    connection.digests_.emplace(script.path, digest.at(0));
  }
  return connection;
}

Result<Words> Connection::send(const Words& command) {
  return exchange({command.begin(), command.end()});
}

Result<Words> Connection::run(std::string_view script, const Words& keys, const Words& arguments) {
  const std::string key_count = std::to_string(keys.size());
  std::vector<std::string_view> command{"EVALSHA", digests_.at(script), key_count};
  command.append_range(keys);
  command.append_range(arguments);
  return exchange(command);
}

Result<Words> Connection::exchange(const std::vector<std::string_view>& command) {
  std::vector<const char*> starts;
  std::vector<std::size_t> sizes;
  for (const std::string_view word : command) {
    starts.push_back(word.data());
    sizes.push_back(word.size());
  }
  const std::unique_ptr<redisReply, void (*)(void*)> reply(
      static_cast<redisReply*>(redisCommandArgv(context_.get(), static_cast<int>(command.size()),
                                                starts.data(), sizes.data())),
      freeReplyObject);
  if (!reply) {
    const bool timed_out = context_->err == REDIS_ERR_IO && errno == EAGAIN;
    return Error{Fault::unavailable,
                 timed_out ? "no answer within redis.timeout" : context_->errstr};
  }

  Words words;
  flatten_into(words, *reply);
  if (reply->type != REDIS_REPLY_ERROR) return words;
  return Error{words[0].starts_with("OOM") ? Fault::too_large : Fault::unavailable, words[0]};
}

}  // namespace tinyhop::redis
