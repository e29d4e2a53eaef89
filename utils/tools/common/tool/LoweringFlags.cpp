#include "tool/LoweringFlags.h"

#include "tool/Tool.h"

#include "llvm/Support/CommandLine.h"

namespace cl = llvm::cl;

namespace spirnir::tool {
namespace {

enum MemoryKind : uint8_t { Ubo, Ssbo, PushConst, Shared, Scratch };

const cl::ValuesClass kMemories = cl::values(
    clEnumValN(Ubo, "ubo", "Uniform buffers"), clEnumValN(Ssbo, "ssbo", "Storage buffers"),
    clEnumValN(PushConst, "push_const", "Push constants"),
    clEnumValN(Shared, "shared", "Shared memory"),
    clEnumValN(Scratch, "scratch", "Local and private variables"));

cl::bits<MemoryKind> globalFlag("global-addresses", cl::cat(optionCategory()), cl::CommaSeparated,
                                kMemories, cl::desc("Lower these to 64-bit global addresses"));
cl::bits<MemoryKind> derefFlag("keep-derefs", cl::cat(optionCategory()), cl::CommaSeparated,
                               kMemories, cl::desc("Do not lower these to offsets"));
cl::bits<MemoryKind> robustFlag("robust", cl::cat(optionCategory()), cl::CommaSeparated, kMemories,
                                cl::desc("Check the bounds of lowered accesses to these"));

} // namespace

LoweringOptions loweringOptionsFromFlags() {
  LoweringOptions options;
  for (auto [kind, memory] :
       {std::pair(Ubo, &options.ubo), std::pair(Ssbo, &options.ssbo),
        std::pair(PushConst, &options.pushConstants), std::pair(Shared, &options.shared),
        std::pair(Scratch, &options.scratch)}) {
    if (globalFlag.isSet(kind))
      memory->format = AddressFormat::Global64;
    if (derefFlag.isSet(kind))
      memory->format = AddressFormat::Deref;
    memory->robust = robustFlag.isSet(kind);
  }
  return options;
}

} // namespace spirnir::tool
