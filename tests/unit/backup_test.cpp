#include <gmock/gmock.h>

#include <map>

#include "domain/backup/backup_maker.hpp"
#include "infra/backup/compression.hpp"
#include "infra/backup/encryption.hpp"
#include "infra/crypto/sodium.hpp"
#include "support/fakes.hpp"
#include "support/results.hpp"

namespace tinyhop::backup {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Key;
using testing::message_of;
using testing::must;

ByteSource in_pieces(std::string bytes, std::size_t size) {
  return [bytes = std::move(bytes), size](const ByteSink& sink) -> Result<void> {
    for (std::size_t at = 0; at < bytes.size(); at += size) {
      TRY(sink(std::string_view(bytes).substr(at, size)));
    }
    return {};
  };
}

Result<std::string> gathered(const ByteSource& source) {
  std::string bytes;
  TRY(source([&](std::string_view piece) -> Result<void> {
    bytes += piece;
    return {};
  }));
  return bytes;
}

TEST(BackupPacking, ComesBackAtEverySizeAroundItsBlocks) {
  testing::SeededRandom random;
  for (const std::size_t size : {0, 1, 65'536, 131'072, 131'073, 400'000}) {
    for (const std::string& bytes : {random.base62(size), std::string(size, 'x')}) {
      const std::string frame = must(gathered(compressed(in_pieces(bytes, 50'000))));
      EXPECT_EQ(must(gathered(decompressed(in_pieces(frame, 1 + random.number() % 9000)))), bytes);
    }
  }
}

TEST(BackupPacking, EncryptionThatEndsOnABlockStillNoticesAMissingEnd) {
  const crypto::SodiumRandom starts_libsodium;
  const std::string bytes(65'536, 'x');
  const std::string sealed = must(gathered(encrypted(in_pieces(bytes, 1000), "secret")));
  EXPECT_EQ(must(gathered(decrypted(in_pieces(sealed, 7777), "secret"))), bytes);
  const std::string cut = sealed.substr(0, sealed.size() - 17);
  EXPECT_THAT(message_of(gathered(decrypted(in_pieces(cut, 7777), "secret"))),
              HasSubstr("cut short"));
}

TEST(BackupName, IsReadBackOnlyIfItIsExactlyOne) {
  const Backup backup{testing::FakeClock().now() + 3h + 15min + 7ms, "5f3a9c1e", true};
  const std::string name = "tinyhop-20270101T031500.007Z-5f3a9c1e.db.zst.enc";
  EXPECT_EQ(backup.file().name, name);
  EXPECT_EQ(Backup::of({name}).value().made_at, backup.made_at);
  for (const char* other : {"tinyhop-notes.txt", "tinyhop-20271301T031500.007Z-5f3a9c1e.db.zst",
                            "tinyhop-20270101T031500.007Z-5f3a9c1e.db.zst.bak",
                            "tinyhop-20270101T031500.007Z-../../..db.zst"}) {
    EXPECT_FALSE(Backup::of({other})) << other;
  }
}

class BackupMakerTest : public ::testing::Test, private Store, private Archiver {
 protected:
  std::string make() { return must(maker.make({})).backup.file().name; }

  testing::FakeClock clock;
  std::map<std::string, std::string> files;
  bool store_damages = false;
  BackupMaker maker{*this, *this, clock, {"5f3a9c1e", 2}};

 private:
  Result<std::vector<StoredFile>> list(const std::stop_token& /*stop*/) override {
    std::vector<StoredFile> listed;
    listed.reserve(files.size());
    for (const auto& [name, bytes] : files) listed.push_back({name, std::ssize(bytes)});
    return listed;
  }
  Result<void> put(const std::string& name, const ByteSource& content,
                   const std::stop_token& /*stop*/) override {
    files[name] = TRY(gathered(content)) + (store_damages ? "!" : "");
    return {};
  }
  Result<void> get(const StoredFile& file, const ByteSink& sink,
                   const std::stop_token& /*stop*/) override {
    return sink(files.at(file.name));
  }
  Result<void> remove(const std::string& name, const std::stop_token& /*stop*/) override {
    files.erase(name);
    return {};
  }

  Result<ByteSource> snapshot(const std::stop_token& /*stop*/) override {
    return in_pieces("the database", 5);
  }
  [[nodiscard]] bool encrypts() const override { return false; }
  [[nodiscard]] ByteSource packed(ByteSource database) const override { return database; }
  [[nodiscard]] ByteSource unpacked(ByteSource backup) const override { return backup; }
  [[nodiscard]] Result<Digest> digest_of(const ByteSource& bytes) const override {
    return crypto::SodiumHasher().sha256(TRY(gathered(bytes)));
  }
};

TEST_F(BackupMakerTest, OneThatDoesNotReadBackIsRemovedAndRemovesNothing) {
  const std::string first = make();
  const std::string second = make();
  store_damages = true;
  EXPECT_THAT(message_of(maker.make({})), HasSubstr("did not read back"));
  EXPECT_THAT(files, ElementsAre(Key(first), Key(second)));
}

TEST_F(BackupMakerTest, TheLatestSortsLastEvenAfterTheClockWasAhead) {
  const Instant right = clock.now();
  clock.set(right + std::chrono::years(2));
  make();
  clock.set(right);
  const std::string second = make();
  const std::string third = make();
  EXPECT_THAT(files, ElementsAre(Key(second), Key(third)));
}

}  // namespace
}  // namespace tinyhop::backup
