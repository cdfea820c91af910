#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "domain/base/tagged.hpp"
#include "domain/visit/store/fold.hpp"

// Records of visits as other versions write them.
namespace tinyhop::testing {

inline std::string from_hex(std::string_view hex) {
  std::string bytes;
  for (; !hex.empty(); hex.remove_prefix(2)) {
    bytes.push_back(static_cast<char>(std::stoi(std::string(hex.substr(0, 2)), nullptr, 16)));
  }
  return bytes;
}

// Written by the code of the first release, and never to be changed. On 1 January 2027, link 1 had
// two clicks by one person (at 00:01 and 00:20), one by another (00:19) and a bot's (00:21). The
// second person also clicked link 300 (00:02).
namespace released {

inline std::string batch() {
  return from_hex(
      "01e0fcb2f4ac34032f6e6577732e6578616d706c650964650946697265666f7809416e64726f6964094445096d6f"
      "62696c650971720962092209656e094368726f6d650957696e646f777309096465736b746f70096c696e6b090900"
      "010f0000c0948b0100c1a9070180d30e02ab0204c0a90701");
}

// That batch in Redis, as the third of writer 77.
inline std::string parked_batch() {
  return from_hex("c0f0fff4ac344d030502f80974") + batch();
}

// Its roll-up of everything.
inline visit::Segment segment() {
  return {5,
          from_hex("0102000200010201020103ac0201100d006e6577732e6578616d706c65020301646502080246"
                   "697265666f78020803416e64726f696402030444450207056d6f62696c65020306717202020762"
                   "020100020301656e0207024368726f6d6502080357696e646f77730201040208056465736b746f"
                   "700205066c696e6b02010702"),
          from_hex("0001020304050607040001010108090a0b0c0d0e0f0400010101")};
}

}  // namespace released

// One click on link 1 for each profile, by a version whose table has the dimensions in `order`.
inline visit::Batch batch_in_dimensions(const std::vector<visit::DimensionNumber>& order,
                                        const std::vector<std::string>& profiles, Instant at) {
  std::string texts;
  std::string run;
  for (std::size_t number = 0; number < profiles.size(); ++number) {
    put_text(texts, profiles[number]);
    put_number(run, 0);
    put_number(run, number);
  }
  std::string runs;
  put_number(runs, 1);
  put_text(runs, run);

  constexpr auto essential = tagged::IfUnknown::refuse;
  visit::Batch batch{.clicks = std::ssize(profiles), .links = 1, .payload = "\2"};
  tagged::put(batch.payload, {1, essential}, at.time_since_epoch().count());
  tagged::put(batch.payload, {2, essential}, std::string(order.begin(), order.end()));
  tagged::put(batch.payload, {3, essential}, texts);
  tagged::put(batch.payload, {5, essential}, runs);
  return batch;
}

// A field that no version knows.
inline std::string future_field(tagged::IfUnknown if_unknown) {
  std::string field;
  tagged::put(field, {1000, if_unknown}, "from the future");
  return field;
}

// The links' own segments come first, and the roll-up of everything last.
inline std::vector<visit::NewSegment> folded(const visit::Batch& batch) {
  visit::Fold fold({&batch, 1}, LinkId::none);
  fold.advance();
  auto links = fold.count({});
  for (visit::LinkVisits& visits : links) visits.owner = AccountId{1};
  return fold.segments_of(links);
}

}  // namespace tinyhop::testing
