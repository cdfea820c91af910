#include "infra/text/encoding.hpp"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <memory>

namespace tinyhop::text {

Result<Encoding> Encoding::named(std::string_view name) {
  constexpr std::size_t longest = 40;
  // After a slash, iconv takes orders to drop or replace what it cannot convert.
  const bool is_name = !name.empty() && name.size() <= longest && !name.contains('/');
  if (is_name && Encoding(name).decode("", 0)) return Encoding(name);
  return Error{Fault::invalid, "is not a known encoding, such as windows-1252 or utf-16"};
}

Result<Encoding::Decoded> Encoding::decode(std::string_view bytes, std::size_t max_size) const {
  iconv_t opened = iconv_open("UTF-8", name_.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    return Error{Fault::unavailable, "the encoding " + name_ + " cannot be loaded"};
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);

  std::string utf8(max_size, '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = utf8.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = utf8.size();
  if (iconv(opened, &in, &in_left, &out, &out_left) == SIZE_MAX && errno == EILSEQ) {
    return Error{Fault::unreadable,
                 "the text is not " + name_ + "; name its encoding (--encoding NAME)"};
  }
  iconv(opened, nullptr, nullptr, &out, &out_left);  // Some hold a letter back, for its accent.
  utf8.resize(max_size - out_left);
  return Decoded{std::move(utf8), bytes.size() - in_left};
}

}  // namespace tinyhop::text
