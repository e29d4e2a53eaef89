// The driver's part: the pipeline layout, lowering, the JIT and the dispatch loop.
#include "Backend.h"
#include "Select.h"

#include <spirnir/Lowering.h>
#include <spirnir/Passes.h>
#include <spirnir/ShaderInfo.h>
#include <spirnir/Target.h>

#include <llvm-c/Analysis.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>

#include <algorithm>

using namespace spirnir;

namespace cpu {
namespace {

constexpr std::string_view kTarget =
#include "TinyTarget.inc"
    ;

/// Keeps all buffers in one table, where the elements of a binding are neighbours.
class PipelineLayout final : public LoweringCallbacks {
public:
  explicit PipelineLayout(Dispatch &dispatch) {
    for (auto &[binding, elements] : dispatch.buffers) {
      firstOfBinding_[binding] = table_.size();
      for (Bytes &buffer : elements)
        table_.push_back({buffer.data(), static_cast<uint32_t>(buffer.size())});
    }
    table_.push_back({});
  }

  Instr *descriptor(Builder &builder, const Descriptor &descriptor) override {
    auto first = firstOfBinding_.find({descriptor.set, descriptor.binding});
    if (first == firstOfBinding_.end())
      return builder.immInt(nullIndex());
    return builder.iadd(descriptor.index, builder.immInt(first->second));
  }

  const BufferDescriptor *table() const { return table_.data(); }
  uint32_t nullIndex() const { return table_.size() - 1; }

private:
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> firstOfBinding_;
  std::vector<BufferDescriptor> table_;
};

/// Afterwards all memory is reached by checked global addresses, the ALU ops are the target's, and
/// registers stand for the phis.
ShaderInfo lower(Shader &shader, PipelineLayout &layout) {
  LoweringOptions options;
  options.ubo = options.ssbo = options.pushConstants = options.shared =
      options.scratch = {.format = AddressFormat::Global64, .robust = true};
  options.callbacks = &layout;
  Diagnostics diagnostics;
  TargetPtr target = parseTarget(kTarget, diagnostics);
  if (target && runPasses(shader, "performance,backend,performance,convert_from_ssa", diagnostics,
                          &options, target.get()))
    if (std::optional<ShaderInfo> info = gatherInfo(shader, diagnostics))
      return *info;
  throw Error(diagnostics);
}

void check(LLVMErrorRef error) {
  if (!error)
    return;
  std::unique_ptr<char, void (*)(char *)> message(LLVMGetErrorMessage(error),
                                                  LLVMDisposeErrorMessage);
  throw Error(message.get());
}

class Kernel {
public:
  explicit Kernel(const Shader &shader) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMOrcLLJITRef jit = nullptr;
    check(LLVMOrcCreateLLJIT(&jit, nullptr));
    jit_.reset(jit);

    LLVMOrcThreadSafeContextRef context = LLVMOrcCreateNewThreadSafeContext();
    LLVMModuleRef module =
        LLVMModuleCreateWithNameInContext("shader", LLVMOrcThreadSafeContextGetContext(context));
    Owner<LLVMOrcOpaqueThreadSafeModule, LLVMOrcDisposeThreadSafeModule> owner(
        LLVMOrcCreateNewThreadSafeModule(module, context));
    LLVMOrcDisposeThreadSafeContext(context);
    selectInstructions(shader, module, "invocation");
    if (LLVMVerifyModule(module, LLVMPrintMessageAction, nullptr))
      throw Error("the LLVM IR is not valid");

    LLVMOrcExecutorAddress address = 0;
    check(LLVMOrcLLJITAddLLVMIRModule(jit, LLVMOrcLLJITGetMainJITDylib(jit), owner.release()));
    check(LLVMOrcLLJITLookup(jit, &address, "invocation"));
    entry_ = reinterpret_cast<decltype(entry_)>(address);
  }

  void operator()(const Invocation &invocation) const { entry_(&invocation); }

private:
  Owner<LLVMOrcOpaqueLLJIT, LLVMOrcDisposeLLJIT> jit_;
  void (*entry_)(const Invocation *) = nullptr;
};

/// Steps through a box, x first. False when it is back at the origin.
bool advance(uint32_t (&id)[3], const uint32_t (&size)[3]) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (++id[axis] < size[axis])
      return true;
    id[axis] = 0;
  }
  return false;
}

} // namespace

void run(Shader &shader, Dispatch &dispatch) {
  if (shader.stage() != Stage::Compute)
    throw Error("not a compute shader");
  PipelineLayout layout(dispatch);
  ShaderInfo info = lower(shader, layout);
  Kernel kernel(shader);
  if (dispatch.pushConstants.size() < size_t{info.pushConstantOffset} + info.pushConstantSize)
    throw Error("the shader reads more push constants than there are");
  if (std::ranges::count(dispatch.groups, 0U) != 0)
    return;

  Bytes shared(info.sharedSize), scratch(info.scratchSize);
  std::vector<uint8_t> constants(copyConstantData(shader, {}));
  copyConstantData(shader, constants);
  Invocation at{layout.table(), layout.nullIndex(), dispatch.pushConstants.data(),
                shared.data(),  scratch.data(),     constants.data()};
  std::ranges::copy(dispatch.groups, at.numWorkgroups);
  std::ranges::copy(info.workgroupSize, at.workgroupSize);
  do {
    std::ranges::fill(shared, std::byte{});
    at.localIndex = 0;
    do {
      for (unsigned axis = 0; axis < 3; ++axis)
        at.globalId[axis] = at.workgroupId[axis] * at.workgroupSize[axis] + at.localId[axis];
      kernel(at);
      ++at.localIndex;
    } while (advance(at.localId, at.workgroupSize));
  } while (advance(at.workgroupId, at.numWorkgroups));
}

} // namespace cpu
