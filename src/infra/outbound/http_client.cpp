#include "infra/outbound/http_client.hpp"

#include <curl/curl.h>

#include <array>
#include <cstdlib>

#include "domain/base/ascii.hpp"
#include "infra/system/owned.hpp"

namespace tinyhop::outbound {
namespace {

using system::Owned;
using HeaderList = Owned<curl_slist, curl_slist_free_all>;

struct Receiver {
  std::size_t room;
  Reply reply{};
  bool overflowed = false;

  bool admit(std::size_t size) {
    overflowed = size > room;
    if (!overflowed) room -= size;
    return !overflowed;
  }

  static std::size_t on_header(char* data, std::size_t /*one*/, std::size_t size, Receiver* self) {
    if (!self->admit(size)) return 0;
    std::string_view line(data, size);
    line = line.substr(0, line.find_first_of("\r\n"));
    if (line.starts_with("HTTP/")) {
      self->reply.headers.clear();  // Those so far were a proxy's, or an interim response's.
    } else if (const std::string_view name = ascii::take_until(line, ':'); !name.empty()) {
      self->reply.headers.emplace_back(name, ascii::trim(line));
    }
    return size;
  }

  static std::size_t on_body(char* data, std::size_t /*one*/, std::size_t size, Receiver* self) {
    if (!self->admit(size)) return 0;
    self->reply.body.append(data, size);
    return size;
  }
};

Result<HeaderList> list_of(const Request& request) {
  // An empty `Expect` spares a large body the wait for `100 Continue`. Before version 8.3, libcurl
  // would sign that header though it sends none.
  HeaderList list(curl_slist_append(nullptr, request.aws ? "Accept: */*" : "Expect:"));
  for (const auto& [name, value] : request.headers) {
    const std::string line = std::string(name).append(": ").append(value);
    if (line.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos) {
      return Error{Fault::invalid, "a header cannot hold a line break or a NUL"};
    }
    curl_slist_append(list.get(), line.c_str());
  }
  return list;
}

void describe(CURL* easy, const Request& request) {
  curl_easy_setopt(easy, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(easy, CURLOPT_USERAGENT, "tinyhop");
  curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout.count()));
  // However long it may take, it fails once there has been silence for a minute.
  curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, 60L);
  curl_easy_setopt(easy, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(easy, CURLOPT_LOW_SPEED_TIME, 60L);
  curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);  // Or a stuck name lookup outlasts the time-out.
  if (request.direct) curl_easy_setopt(easy, CURLOPT_NOPROXY, "*");
  // libcurl knows only where the system that built it keeps its roots.
  const char* roots = std::getenv("SSL_CERT_FILE");  // NOLINT(concurrency-mt-unsafe): none is set.
  if (!request.ca_file.empty()) roots = request.ca_file.c_str();
  if (roots != nullptr && *roots != '\0') curl_easy_setopt(easy, CURLOPT_CAINFO, roots);
  if (const auto& aws = request.aws) {
    curl_easy_setopt(easy, CURLOPT_AWS_SIGV4, ("aws:amz:" + aws->region + ":s3").c_str());
    curl_easy_setopt(easy, CURLOPT_USERNAME, aws->access_key.c_str());
    curl_easy_setopt(easy, CURLOPT_PASSWORD, aws->secret_key.c_str());
  }
  curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  if (request.method == "HEAD") curl_easy_setopt(easy, CURLOPT_NOBODY, 1L);
  if (request.method == "POST" || !request.body.empty()) {
    curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request.body.data());
    curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t{std::ssize(request.body)});
  }
}

}  // namespace

struct HttpClient::Session {
  // Since 7.84 libcurl initialises itself safely from any thread, but only in `curl_easy_init`.
  Owned<CURL, curl_easy_cleanup> easy{curl_easy_init()};
  Owned<CURLM, curl_multi_cleanup> multi{curl_multi_init()};

  // `curl_easy_perform`, but for being interruptible.
  CURLcode perform(const std::stop_token& stop) const {
    const std::stop_callback wake(stop, [&] { curl_multi_wakeup(multi.get()); });
    curl_multi_add_handle(multi.get(), easy.get());
    int count = 0;
    while (!stop.stop_requested() && curl_multi_perform(multi.get(), &count) == CURLM_OK &&
           count > 0) {
      curl_multi_poll(multi.get(), nullptr, 0, 1000, nullptr);
    }
    const CURLMsg* done = curl_multi_info_read(multi.get(), &count);
    const CURLcode code = done == nullptr ? CURLE_ABORTED_BY_CALLBACK : done->data.result;
    curl_multi_remove_handle(multi.get(), easy.get());
    return code;
  }
};

std::string_view Reply::header(std::string_view name) const {
  for (const auto& [known, value] : headers) {
    if (ascii::equal_ignoring_case(known, name)) return value;
  }
  return {};
}

HttpClient::HttpClient() = default;
HttpClient::~HttpClient() = default;

Result<Reply> HttpClient::send(const Request& request, const std::stop_token& stop) {
  const HeaderList headers = TRY(list_of(request));
  if (!session_) session_ = std::make_unique<Session>();
  CURL* easy = session_->easy.get();
  Receiver receiver{request.max_reply};
  std::array<char, CURL_ERROR_SIZE> cause{};

  describe(easy, request);
  curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, cause.data());
  curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, &Receiver::on_header);
  curl_easy_setopt(easy, CURLOPT_HEADERDATA, &receiver);
  curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, &Receiver::on_body);
  curl_easy_setopt(easy, CURLOPT_WRITEDATA, &receiver);
  const CURLcode code = session_->perform(stop);
  long status = 0;
  curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
  curl_easy_reset(easy);  // The options point into this frame.

  if (receiver.overflowed) {
    return Error{Fault::too_large,
                 "the reply is over " + std::to_string(request.max_reply) + " bytes"};
  }
  if (code != CURLE_OK) {
    const bool bad_url = code == CURLE_URL_MALFORMAT || code == CURLE_UNSUPPORTED_PROTOCOL;
    return Error{bad_url ? Fault::invalid : Fault::unavailable,
                 cause[0] == '\0' ? curl_easy_strerror(code) : cause.data()};
  }
  receiver.reply.status = static_cast<int>(status);
  return std::move(receiver.reply);
}

}  // namespace tinyhop::outbound
