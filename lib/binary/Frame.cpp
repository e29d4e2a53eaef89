#include "binary/Frame.h"
#include "binary/Payload.h"
#include "support/Failure.h"

#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/xxhash.h>

#include <cstring>

namespace spirnir {
namespace binary {
namespace {

uint64_t checksumOf(std::span<const uint8_t> payload) {
  return llvm::xxh3_64bits(llvm::ArrayRef(payload.data(), payload.size()));
}

/// Takes the first frame off the file, and gives its payload.
std::span<const uint8_t> takePayload(std::span<const uint8_t> &file) {
  std::string_view start(reinterpret_cast<const char *>(file.data()),
                         std::min(file.size(), kMagic.size()));
  if (!kMagic.starts_with(start))
    fail(startsLikeFrame(start) ? "the binary IR was saved as text, which damaged it"
                                : "this is not binary IR: it lacks the magic number");
  Header header{};
  if (file.size() < sizeof header)
    fail("the binary IR is cut short: it ends within a header");
  std::memcpy(&header, file.data(), sizeof header);
  if (header.version != kVersion)
    fail("this is version ", uint16_t{header.version}, " of binary IR; only version ", kVersion,
         " can be read");
  file = file.subspan(sizeof header);
  if (header.payloadBytes > file.size())
    fail("the binary IR is cut short: ", file.size(), " of a shader's ",
         uint32_t{header.payloadBytes}, " bytes are there");
  std::span<const uint8_t> payload = file.first(header.payloadBytes);
  if (header.checksum != checksumOf(payload))
    fail("the binary IR is damaged: its checksum is wrong");
  file = file.subspan(payload.size());
  return payload;
}

/// Room for the output of most shaders, and the writer's tables.
using WriterScratch = Scratch<16384>;

} // namespace

bool startsLikeFrame(std::string_view bytes) { return bytes.starts_with(kMagic.substr(0, 4)); }

void seal(std::span<uint8_t> frame) {
  if (frame.size() < sizeof(Header))
    return;
  std::span<const uint8_t> payload = frame.subspan(sizeof(Header));
  Header header{};
  std::ranges::copy(kMagic, header.magic);
  header.version = kVersion;
  header.payloadBytes = static_cast<uint32_t>(payload.size());
  header.checksum = checksumOf(payload);
  std::memcpy(frame.data(), &header, sizeof header);
}

void writeFrame(const Shader &shader, Strip strip,
                llvm::function_ref<void(std::span<const std::byte>)> take) {
  WriterScratch scratch(shader.limits().memoryBytes);
  Output out(scratch);
  out.extend(sizeof(Header));
  writePayload(shader, strip == Strip::Nothing ? Detail::NamesAndPositions : Detail::EntryPointName,
               out, scratch);
  if (out.size() > UINT32_MAX)
    fail("the binary IR would take 4 GiB or more");
  seal(out.from(0));
  take(std::as_bytes(out.from(0)));
}

} // namespace binary

std::vector<std::byte> serialize(const Shader &shader, Diagnostics &diagnostics, Strip strip) {
  std::vector<std::byte> file;
  guarded(diagnostics, [&] {
    binary::writeFrame(shader, strip, [&](std::span<const std::byte> frame) {
      file.assign(frame.begin(), frame.end());
    });
  });
  return file;
}

std::vector<ShaderPtr> deserialize(std::span<const std::byte> bytes, Diagnostics &diagnostics,
                                   const Limits &limits) {
  std::vector<ShaderPtr> shaders;
  bool read = guarded(diagnostics, [&] {
    if (bytes.size() > limits.moduleBytes)
      failLimit("the size of the binary IR", "module-bytes", limits.moduleBytes);
    std::span file(reinterpret_cast<const uint8_t *>(bytes.data()), bytes.size());
    size_t memory = 0;
    do {
      Shader &shader =
          *shaders.emplace_back(binary::readPayload(binary::takePayload(file), limits));
      memory += shader.arena().size();
      if (shaders.size() > 1 && memory > limits.memoryBytes)
        failLimit("the memory of all the shaders", "memory-bytes", limits.memoryBytes);
    } while (!file.empty());
  });
  if (!read)
    shaders.clear();
  return shaders;
}

std::optional<ShaderHash> hashShader(const Shader &shader, Diagnostics &diagnostics) {
  std::optional<ShaderHash> hash;
  guarded(diagnostics, [&] {
    binary::WriterScratch scratch(shader.limits().memoryBytes);
    binary::Output out(scratch);
    binary::writePayload(shader, binary::Detail::None, out, scratch);
    hash = llvm::BLAKE3::hash<std::tuple_size_v<ShaderHash>>({out.from(0).data(), out.size()});
  });
  return hash;
}

} // namespace spirnir
