#include "infra/backup/encryption.hpp"

#include <sodium.h>

#include <array>

namespace tinyhop::backup {
namespace {

using Stream = crypto_secretstream_xchacha20poly1305_state;
using StreamKey = std::array<unsigned char, crypto_secretstream_xchacha20poly1305_KEYBYTES>;

constexpr std::size_t salt_at = encrypted_start.size();
constexpr std::size_t stream_header_at = salt_at + crypto_pwhash_argon2id_SALTBYTES;
constexpr std::size_t head_size =
    stream_header_at + crypto_secretstream_xchacha20poly1305_HEADERBYTES;
constexpr std::size_t message_size = std::size_t{64} * 1024;
constexpr std::size_t overhead = crypto_secretstream_xchacha20poly1305_ABYTES;
constexpr unsigned char more_follow = crypto_secretstream_xchacha20poly1305_TAG_MESSAGE;
constexpr unsigned char none_follow = crypto_secretstream_xchacha20poly1305_TAG_FINAL;

unsigned char* writable(std::string& bytes, std::size_t at = 0) {
  return reinterpret_cast<unsigned char*>(bytes.data()) + at;
}

const unsigned char* readable(std::string_view bytes, std::size_t at = 0) {
  return reinterpret_cast<const unsigned char*>(bytes.data()) + at;
}

// The costs are part of the format, so that no file can ask for more.
Result<StreamKey> key_of(const std::string& passphrase, std::string_view head) {
  constexpr unsigned passes = 3;
  constexpr std::size_t memory = std::size_t{64} << 20U;
  StreamKey key{};
  if (crypto_pwhash(key.data(), key.size(), passphrase.data(), passphrase.size(),
                    readable(head, salt_at), passes, memory, crypto_pwhash_ALG_ARGON2ID13) != 0) {
    return Error{Fault::unavailable, "there is no memory to derive the backup's key"};
  }
  return key;
}

class Decryption {
 public:
  Decryption(const std::string& passphrase, const ByteSink& sink)
      : passphrase_(passphrase), sink_(sink) {}

  Result<void> take(std::string_view block) {
    return blocks_++ == 0 ? begin(block) : open(block, more_follow);
  }

  Result<void> finish(std::string_view rest) {
    if (blocks_++ == 0 || rest.size() < overhead) {
      return Error{Fault::unreadable, "the backup is cut short"};
    }
    return open(rest, none_follow);
  }

 private:
  Result<void> begin(std::string_view head) {
    if (!head.starts_with(encrypted_start)) {
      return Error{Fault::unreadable, "this is no encrypted backup of a format that is known here"};
    }
    const StreamKey key = TRY(key_of(passphrase_, head));
    crypto_secretstream_xchacha20poly1305_init_pull(&stream_, readable(head, stream_header_at),
                                                    key.data());
    return {};
  }

  Result<void> open(std::string_view message, unsigned char expected_tag) {
    text_.resize(message.size() - overhead);
    unsigned char tag = 0;
    const int status = crypto_secretstream_xchacha20poly1305_pull(
        &stream_, writable(text_), nullptr, &tag, readable(message), message.size(), nullptr, 0);
    if (status == 0 && tag == expected_tag) return sink_(text_);
    const bool is_first = blocks_ == 2;
    return Error{Fault::unreadable,
                 is_first ? "backup.passphrase is not this backup's, or else the backup is damaged"
                          : "the backup is damaged or cut short"};
  }

  const std::string& passphrase_;
  const ByteSink& sink_;
  Stream stream_{};
  std::size_t blocks_ = 0;
  std::string text_;
};

}  // namespace

ByteSource encrypted(ByteSource plain, std::string passphrase) {
  return [plain = std::move(plain),
          passphrase = std::move(passphrase)](const ByteSink& sink) -> Result<void> {
    std::string head(encrypted_start);
    head.resize(head_size);
    randombytes_buf(writable(head, salt_at), crypto_pwhash_argon2id_SALTBYTES);
    const StreamKey key = TRY(key_of(passphrase, head));
    Stream stream{};
    crypto_secretstream_xchacha20poly1305_init_push(&stream, writable(head, stream_header_at),
                                                    key.data());
    TRY(sink(head));

    std::string message;
    const auto seal = [&](unsigned char tag, std::string_view text) {
      message.resize(text.size() + overhead);
      crypto_secretstream_xchacha20poly1305_push(&stream, writable(message), nullptr,
                                                 readable(text), text.size(), nullptr, 0, tag);
      return sink(message);
    };
    const std::string rest =
        TRY(in_blocks(plain, {message_size}, std::bind_front(seal, more_follow)));
    return seal(none_follow, rest);
  };
}

ByteSource decrypted(ByteSource sealed, std::string passphrase) {
  return [sealed = std::move(sealed),
          passphrase = std::move(passphrase)](const ByteSink& sink) -> Result<void> {
    Decryption decryption(passphrase, sink);
    const std::string rest = TRY(in_blocks(sealed, {head_size, message_size + overhead},
                                           std::bind_front(&Decryption::take, &decryption)));
    return decryption.finish(rest);
  };
}

}  // namespace tinyhop::backup
