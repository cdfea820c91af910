#include "infra/tls/session.hpp"

#include <openssl/err.h>

namespace tinyhop::tls {

// OpenSSL's own memory buffers never shrink, so an idle connection would keep its largest read.
const BIO_METHOD* Session::buffers() {
  static const system::Owned<BIO_METHOD, BIO_meth_free> method = [] {
    BIO_METHOD* made = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "session");
    BIO_meth_set_read_ex(made, [](BIO* bio, char* buffer, std::size_t room, std::size_t* size) {
      Session& session = *static_cast<Session*>(BIO_get_data(bio));
      *size = session.input_.copy(buffer, room, session.input_read_);
      session.input_read_ += *size;
      if (session.input_read_ == session.input_.size()) session.add_input({});
      BIO_clear_retry_flags(bio);
      if (*size == 0) BIO_set_retry_read(bio);
      return *size == 0 ? 0 : 1;
    });
    BIO_meth_set_write_ex(made,
                          [](BIO* bio, const char* data, std::size_t size, std::size_t* taken) {
                            static_cast<Session*>(BIO_get_data(bio))->output_.append(data, size);
                            *taken = size;
                            return 1;
                          });
    BIO_meth_set_ctrl(made, [](BIO* /*bio*/, int command, long /*number*/, void* /*pointer*/) {
      return command == BIO_CTRL_FLUSH ? 1L : 0L;
    });
    return system::Owned<BIO_METHOD, BIO_meth_free>(made);
  }();
  return method.get();
}

void Session::add_input(std::string_view bytes) {
  std::string(bytes).swap(input_);
  input_read_ = 0;
}

bool Session::has_input() const {
  return !input_.empty() || (is_open_ && SSL_pending(ssl_.get()) > 0);
}

void Session::drop_output(std::size_t size) {
  output_.erase(0, size);
  if (output_.empty()) output_.shrink_to_fit();
}

// In both versions, the server's Finished comes after all such work.
bool Session::is_next_step_costly() const {
  char unused = 0;
  return !ssl_ || SSL_get_finished(ssl_.get(), &unused, 0) == 0;
}

void Session::shake_hands() {
  if (!ssl_ && !start()) return fail();
  is_open_ = succeeds(SSL_accept(ssl_.get()));
}

bool Session::start() {
  ssl_.reset(SSL_new(context_));
  BIO* bio = ssl_ ? BIO_new(buffers()) : nullptr;
  if (bio == nullptr) {
    ERR_clear_error();
    return false;
  }
  BIO_set_data(bio, this);
  BIO_set_init(bio, 1);
  SSL_set_bio(ssl_.get(), bio, bio);
  return true;
}

std::size_t Session::decrypt(std::span<char> buffer) {
  std::size_t total = 0;
  for (std::size_t size = 0; total < buffer.size() && has_input() && !has_ended_; total += size) {
    if (!succeeds(SSL_read_ex(ssl_.get(), &buffer[total], buffer.size() - total, &size))) break;
  }
  return total;
}

bool Session::has_text() {
  char byte = 0;
  return !has_ended_ && has_input() && succeeds(SSL_peek(ssl_.get(), &byte, 1));
}

bool Session::encrypt(std::string_view text) {
  return !has_failed_ &&
         succeeds(SSL_write(ssl_.get(), text.data(), static_cast<int>(text.size())));
}

void Session::say_goodbye() {
  if (has_failed_ || (SSL_get_shutdown(ssl_.get()) & SSL_SENT_SHUTDOWN) != 0) return;
  if (SSL_shutdown(ssl_.get()) < 0) ERR_clear_error();
}

bool Session::succeeds(int result) {
  if (result > 0) return true;
  const int error = SSL_get_error(ssl_.get(), result);
  if (error == SSL_ERROR_WANT_READ) return false;
  has_ended_ = true;
  has_failed_ = error != SSL_ERROR_ZERO_RETURN;
  ERR_clear_error();
  return false;
}

}  // namespace tinyhop::tls
