#include "infra/backup/compression.hpp"

#include <zstd.h>

#include "infra/system/owned.hpp"

namespace tinyhop::backup {
namespace {

// Calls `step(output, input)` until it has taken all of `piece` and has no more to give. Returns
// its last result, which is 0 at the end of a frame.
Result<std::size_t> pass_through(std::string_view piece, std::string& buffer, const ByteSink& sink,
                                 const auto& step) {
  ZSTD_inBuffer input{piece.data(), piece.size(), 0};
  while (true) {
    ZSTD_outBuffer output{buffer.data(), buffer.size(), 0};
    const std::size_t result = step(output, input);
    if (ZSTD_isError(result) != 0) {
      return Error{Fault::unreadable,
                   std::string("the backup is damaged: ") + ZSTD_getErrorName(result)};
    }
    if (output.pos > 0) TRY(sink({buffer.data(), output.pos}));
    if (input.pos == input.size && (output.pos < output.size || result == 0)) return result;
  }
}

}  // namespace

ByteSource compressed(ByteSource plain) {
  return [plain = std::move(plain)](const ByteSink& sink) -> Result<void> {
    const system::Owned<ZSTD_CCtx, ZSTD_freeCCtx> context(ZSTD_createCCtx());
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    std::string buffer(ZSTD_CStreamOutSize(), '\0');
    const auto compress = [&](std::string_view piece, ZSTD_EndDirective then) -> Result<void> {
      TRY(pass_through(piece, buffer, sink, [&](ZSTD_outBuffer& output, ZSTD_inBuffer& input) {
        return ZSTD_compressStream2(context.get(), &output, &input, then);
      }));
      return {};
    };
    TRY(plain([&](std::string_view piece) { return compress(piece, ZSTD_e_continue); }));
    return compress({}, ZSTD_e_end);
  };
}

ByteSource decompressed(ByteSource frame) {
  return [frame = std::move(frame)](const ByteSink& sink) -> Result<void> {
    const system::Owned<ZSTD_DCtx, ZSTD_freeDCtx> context(ZSTD_createDCtx());
    std::string buffer(ZSTD_DStreamOutSize(), '\0');
    const auto step = [&](ZSTD_outBuffer& output, ZSTD_inBuffer& input) {
      return ZSTD_decompressStream(context.get(), &output, &input);
    };
    bool is_whole = false;
    TRY(frame([&](std::string_view piece) -> Result<void> {
      if (!piece.empty()) is_whole = TRY(pass_through(piece, buffer, sink, step)) == 0;
      return {};
    }));
    if (!is_whole) return Error{Fault::unreadable, "the backup is cut short"};
    return {};
  };
}

}  // namespace tinyhop::backup
