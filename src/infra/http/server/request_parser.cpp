#include "infra/http/server/request_parser.hpp"

#include <boost/beast/http/basic_parser.hpp>

#include <algorithm>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "domain/base/ascii.hpp"
#include "infra/http/server/request_line.hpp"

namespace tinyhop::http {
namespace {

namespace beast = boost::beast::http;
using ParseError = boost::beast::error_code;
using BeastText = boost::beast::string_view;

constexpr std::size_t max_chunk_framing = std::size_t{8} * 1024;  // A size line, or all trailers.

Method method_of(beast::verb verb) {
  // clang-format off
  switch (verb) {
    case beast::verb::get: return Method::get;
    case beast::verb::head: return Method::head;
    case beast::verb::post: return Method::post;
    case beast::verb::put: return Method::put;
    case beast::verb::patch: return Method::patch;
    case beast::verb::delete_: return Method::delete_;
    case beast::verb::options: return Method::options;
    default: return Method::other;
  }
  // clang-format on
}

// Beast joins a folded value without saying so, but it then no longer follows its name.
bool is_folded(const Header& header) {
  const char* after_colon = header.name.data() + header.name.size() + 1;
  while (*after_colon == ' ' || *after_colon == '\t') ++after_colon;
  return after_colon != header.value.data();
}

Refusal refusal_for(const ParseError& error, std::string_view input) {
  if (error == beast::error::body_limit) return {413, "the request body is too large"};
  if (error == beast::error::bad_version && names_another_version(input)) {
    return {505, "only HTTP/1.0 and HTTP/1.1 are supported"};
  }
  if (error == beast::error::bad_content_length || error == beast::error::multiple_content_length ||
      error == beast::error::bad_transfer_encoding) {
    return {400, "the length of the body is invalid or ambiguous"};
  }
  return {400, "the request is not valid HTTP"};
}

}  // namespace

// The state of one request. Beast checks the syntax, and the callbacks add the rules it leaves out.
class RequestParser::Message final : public beast::basic_parser<true> {
 public:
  Message(const ServerOptions& options, std::vector<Header>& headers)
      : options_(options), headers_(headers) {
    headers_.clear();
    header_limit(std::numeric_limits<std::uint32_t>::max());  // It counts line and fields apart.
    body_limit(options.max_body_size);
  }

  Outcome read_head(std::string_view& input) {
    std::string_view rest = input.substr(0, options_.max_header_size);
    if (!feed(rest)) return Outcome::refused;
    if (!is_header_done()) {
      if (input.size() < options_.max_header_size) return Outcome::incomplete;
      if (target_.empty()) return refuse({414, "the request target is too long"});
      return refuse({431, "the request headers are too large"});
    }
    const std::string_view head = input.substr(0, rest.data() - input.data());
    input.remove_prefix(head.size());
    keeps_alive = keep_alive();
    if (is_done()) return finish();

    keep(head);
    request.headers = headers_;
    eager(true);
    return expects_continue_ && input.empty() ? Outcome::awaits_continue : read_body(input);
  }

  Outcome read_body(std::string_view& input) {
    // No chunked body ends in fewer bytes than "0\r\n\r\n", and Beast asserts that it has as many.
    if (input.size() < (chunked() ? 5 : 1)) return Outcome::incomplete;
    if (!feed(input)) return Outcome::refused;
    if (is_done()) return finish();
    if (input.size() <= max_chunk_framing) return Outcome::incomplete;
    return refuse({431, "a chunk's size line or the trailers are too large"});
  }

  [[nodiscard]] std::size_t buffered() const { return head_.size() + body_.size(); }

  Request request;
  Refusal refusal;
  bool keeps_alive = false;
  bool is_http_1_0 = false;

 private:
  // Keeps the first reason given.
  Outcome refuse(Refusal why) {
    if (refusal.status == 0) refusal = why;
    return Outcome::refused;
  }

  void fail(ParseError& error, Refusal why) {
    refuse(why);
    error = beast::error::bad_value;
  }

  bool feed(std::string_view& input) {
    ParseError error;
    input.remove_prefix(put(boost::asio::const_buffer(input.data(), input.size()), error));
    if (!error || error == beast::error::need_more) return true;
    refuse(refusal_for(error, input));
    return false;
  }

  // The body may take more reads, and each overwrites the input that the head points into.
  void keep(std::string_view head) {
    head_ = head;
    const auto move = [&](std::string_view& text) {
      text = std::string_view(head_).substr(text.data() - head.data(), text.size());
    };
    move(target_);
    for (Header& header : headers_) {
      move(header.name);
      move(header.value);
    }
  }

  Outcome finish() {
    const auto target = RequestTarget::parse(target_);
    if (!target) return refuse({400, "the request target must be a path or an HTTP URL"});
    if (!target->host.empty()) {
      if (host_index_) headers_[*host_index_].value = target->host;
      if (!host_index_) headers_.push_back({"Host", target->host});
    }
    request.path = target->path;
    request.query = target->query;
    request.headers = headers_;
    request.body = body_;
    return Outcome::complete;
  }

  void on_request_impl(beast::verb verb, BeastText /*method*/, BeastText target, int version,
                       ParseError& /*error*/) override {
    request.method = method_of(verb);
    target_ = target;
    is_http_1_0 = version == 10;
  }

  void on_field_impl(beast::field field, BeastText name, BeastText value,
                     ParseError& error) override {
    const Header header{name, value};
    if (is_folded(header)) return fail(error, {400, "a header is folded over several lines"});
    if (is_header_done()) return;  // A trailer, which a proxy in front has not vetted.
    if (headers_.size() == options_.max_header_count) {
      return fail(error, {431, "the request has too many headers"});
    }

    if (field == beast::field::host) {
      if (host_index_) return fail(error, {400, "the request has more than one Host header"});
      if (!is_host(header.value)) return fail(error, {400, "the Host header is invalid"});
      host_index_ = headers_.size();
    } else if (field == beast::field::transfer_encoding) {
      if (is_http_1_0 || !ascii::equal_ignoring_case(header.value, "chunked")) {
        return fail(error, {400, "the only transfer coding is chunked, and it needs HTTP/1.1"});
      }
    } else if (field == beast::field::expect && !is_http_1_0) {
      expects_continue_ = ascii::equal_ignoring_case(header.value, "100-continue");
      if (!expects_continue_) return fail(error, {417, "the only expectation is 100-continue"});
    }
    headers_.push_back(header);
  }

  void on_header_impl(ParseError& error) override {
    if (!host_index_ && !is_http_1_0) fail(error, {400, "the Host header is missing"});
  }

  std::size_t on_body_impl(BeastText bytes, ParseError& /*error*/) override {
    body_.append(bytes.data(), bytes.size());
    return bytes.size();
  }

  std::size_t on_chunk_body_impl(std::uint64_t /*remaining*/, BeastText bytes,
                                 ParseError& error) override {
    return on_body_impl(bytes, error);
  }

  void on_response_impl(int /*status*/, BeastText /*reason*/, int /*version*/,
                        ParseError& /*error*/) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>& /*size*/,
                         ParseError& /*error*/) override {}
  void on_chunk_header_impl(std::uint64_t /*size*/, BeastText /*extensions*/,
                            ParseError& /*error*/) override {}
  void on_finish_impl(ParseError& /*error*/) override {}

  const ServerOptions& options_;
  std::vector<Header>& headers_;
  std::string_view target_;
  std::optional<std::size_t> host_index_;
  bool expects_continue_ = false;
  std::string head_;
  std::string body_;
};

struct RequestParser::Storage {
  explicit Storage(const ServerOptions& limits) : options(limits) {}

  // A Beast parser cannot be rewound, so another takes its place.
  void restart() {
    std::destroy_at(&message);
    std::construct_at(&message, options, headers);
  }

  const ServerOptions& options;
  std::vector<Header> headers;  // Outlives each message, so that its capacity is reused.
  Message message{options, headers};
  std::size_t searched = 0;  // How much of an incomplete head is known not to hold its end.
};

RequestParser::RequestParser(const ServerOptions& options)
    : storage_(std::make_unique<Storage>(options)) {}

RequestParser::~RequestParser() = default;

// A head is read whole, so that its views share one buffer. If the first attempt finds it cut
// short, the second waits until the end has arrived or the limit is reached.
RequestParser::Outcome RequestParser::parse(std::string_view& input) {
  constexpr std::string_view end_of_head = "\r\n\r\n";
  Storage& self = *storage_;
  if (self.message.is_header_done()) return self.message.read_body(input);

  Outcome outcome = Outcome::incomplete;
  if (!self.message.got_some()) {
    outcome = self.message.read_head(input);
  } else if (input.size() >= self.options.max_header_size ||
             input.find(end_of_head, self.searched) != std::string_view::npos) {
    self.restart();
    outcome = self.message.read_head(input);
  }
  self.searched = input.size() - std::min(input.size(), end_of_head.size() - 1);
  return outcome;
}

void RequestParser::reset() {
  storage_->restart();
}

Request& RequestParser::request() {
  return storage_->message.request;
}

bool RequestParser::keeps_alive() const {
  return storage_->message.keeps_alive;
}

bool RequestParser::is_http_1_0() const {
  return storage_->message.is_http_1_0;
}

Refusal RequestParser::refusal() const {
  return storage_->message.refusal;
}

std::size_t RequestParser::buffered() const {
  return storage_->message.buffered();
}

}  // namespace tinyhop::http
