#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "domain/base/packing.hpp"

// A stored record as a run of fields, so that it can gain one without a new version of the rest.
//
// A field is a key, and then a number or a text. The key is a number: the tag, one bit for whether
// the field is essential, and one for whether a text follows. A tag is never given a new meaning.
namespace tinyhop::tagged {

// What a reader does with a field whose tag it does not know.
enum class IfUnknown {
  keep,    // It passes over the field, and copies it if it rewrites the record.
  refuse,  // The field is essential: the rest would mislead without it, so none of it is read.
};

struct Tag {
  std::uint32_t number;
  IfUnknown if_unknown = IfUnknown::keep;
};

inline void put_key(std::string& bytes, Tag tag, bool has_text) {
  const bool is_essential = tag.if_unknown == IfUnknown::refuse;
  put_number(bytes,
             std::uint64_t{tag.number} << 2 | (is_essential ? 2U : 0U) | (has_text ? 1U : 0U));
}

inline void put(std::string& bytes, Tag tag, std::uint64_t number) {
  put_key(bytes, tag, false);
  put_number(bytes, number);
}

inline void put(std::string& bytes, Tag tag, std::string_view text) {
  put_key(bytes, tag, true);
  put_text(bytes, text);
}

// Steps through the fields of a record, without allocating. It trusts nothing: after the first
// thing that is wrong it is `damaged`, and has no `next` field.
class Reader {
 public:
  explicit Reader(std::string_view record) : in_(record) {}

  // Moves to the next field, if there is one.
  bool next() {
    if (!in_.more()) return false;
    const std::string_view start = in_.rest();
    key_ = in_.number_below(std::uint64_t{1} << 34);
    if (has_text()) {
      text_ = in_.text();
    } else {
      number_ = in_.number_below(UINT64_MAX);
    }
    field_ = start.substr(0, start.size() - in_.rest().size());
    return !in_.damaged();
  }

  [[nodiscard]] std::uint32_t tag() const { return static_cast<std::uint32_t>(key_ >> 2); }

  std::uint64_t number_below(std::uint64_t limit) {
    require(!has_text() && number_ < limit);
    return damaged() ? 0 : number_;
  }

  std::string_view text() {
    require(has_text());
    return damaged() ? std::string_view() : text_;
  }

  // For a tag that the caller does not know. Gives the whole field, to be copied as it is.
  std::string_view unknown() {
    require((key_ & 2U) == 0);
    return field_;
  }

  void require(bool condition) { in_.require(condition); }
  [[nodiscard]] bool damaged() const { return in_.damaged(); }

 private:
  [[nodiscard]] bool has_text() const { return (key_ & 1U) != 0; }

  Unpacker in_;
  std::uint64_t key_ = 0;
  std::uint64_t number_ = 0;
  std::string_view text_;
  std::string_view field_;
};

}  // namespace tinyhop::tagged
