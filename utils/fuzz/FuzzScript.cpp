// libFuzzer's entry point for case files and scripts. An engine trusts the ranges in a test that a
// reader accepts, so this goes to the last byte of each, where a sanitizer is watching.
#include "script/Read.h"
#include "support/Failure.h"

using namespace spirnir;
using namespace spirnir::runner;

namespace {

void touch(uint8_t &byte) { *static_cast<volatile uint8_t *>(&byte) = 0; }

void touchTexel(const graphics::Image &image, uint32_t x, uint32_t y, uint32_t plane = 0,
                uint32_t level = 0) {
  touch(image.texel(x, y, plane, level)[image.format->bytes - 1]);
}

void touchPipeline(Test &test, const Pipeline &pipeline) {
  for (const Binding &binding : pipeline.bindings) {
    if (std::optional<graphics::Image> image = test.imageOf(binding)) {
      const uint32_t level = image->levels - 1;
      touchTexel(*image, image->extentAt(0, level) - 1, image->extentAt(1, level) - 1,
                 image->planesAt(level) - 1, level);
    } else if (binding.resource != kNone && !test.bytesOf(binding).empty()) {
      touch(test.bytesOf(binding).back());
    }
  }
  for (const auto &[location, color] : pipeline.colors)
    touchTexel(test.imageOf(color), pipeline.state.width - 1, pipeline.state.height - 1);
  if (pipeline.depthStencil)
    touchTexel(test.imageOf(*pipeline.depthStencil), pipeline.state.width - 1,
               pipeline.state.height - 1);
}

void touchCommand(Test &test, const Command &command) {
  if (const auto *write = std::get_if<Write>(&command.action))
    touch(test.resources[write->resource].bytes[write->offset + write->bytes.size() - 1]);
  if (const auto *expect = std::get_if<ExpectValues>(&command.action))
    for (const auto &[offset, numbers] : expect->parts)
      if (!numbers.bytes.empty())
        touch(test.resources[expect->resource].bytes[offset + numbers.bytes.size() - 1]);
  if (const auto *expect = std::get_if<ExpectPixels>(&command.action))
    touchTexel(test.resources[expect->resource].image(), expect->x + expect->width - 1,
               expect->y + expect->height - 1);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const llvm::StringRef text(reinterpret_cast<const char *>(data), size);
  // Any file that the script names holds the script's own last line.
  auto readFile = [&](llvm::StringRef, bool) { return text.rsplit('\n').second.str(); };
  Diagnostics diagnostics;
  guarded(diagnostics, [&] {
    Test test = readTest(text, {.memoryBytes = 1 << 20}, readFile);
    for (const Pipeline &pipeline : test.pipelines)
      touchPipeline(test, pipeline);
    for (const Command &command : test.commands)
      touchCommand(test, command);
  });
  return 0;
}
