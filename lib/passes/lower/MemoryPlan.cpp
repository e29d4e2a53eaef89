#include "passes/lower/MemoryPlan.h"
#include "ir/Kernels.h"
#include "ir/OpTraits.h"
#include "passes/lower/ConstantData.h"
#include "passes/lower/MemoryAccess.h"
#include "passes/lower/Rewrite.h"
#include "support/Failure.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>

namespace spirnir {
namespace {

bool isScratch(Mode mode) { return mode == Mode::FunctionTemp || mode == Mode::ShaderTemp; }

MemoryOptions optionsFor(Mode mode, const LoweringOptions &options) {
  switch (mode) {
  case Mode::Ubo: return options.ubo;
  case Mode::Ssbo: return options.ssbo;
  case Mode::PushConst: return options.pushConstants;
  case Mode::Shared: return options.shared;
  case Mode::Constant:
  case Mode::FunctionTemp:
  case Mode::ShaderTemp: return options.scratch;
  // A shader record is only as aligned as shaderGroupHandleAlignment, which may be any power of
  // two.
  case Mode::ShaderRecord:
  case Mode::Global: return {options.global, 1};
  default: return {AddressFormat::Deref};
  }
}

Memory memoryFor(Mode mode, const LoweringOptions &options) {
  Memory memory{optionsFor(mode, options), mode};
  bool isGlobal = mode == Mode::Global || mode == Mode::ShaderRecord;
  if ((memory.format == AddressFormat::IndexOffset && !memory.isBuffer()) ||
      (memory.format == AddressFormat::Offset32 && (memory.isBuffer() || isGlobal)))
    fail("the address format chosen for ", mode, " memory does not suit it");
  if (!std::has_single_bit(memory.baseAlignment))
    fail("the base alignment of ", mode, " memory must be a power of two");
  return memory;
}

/// Calls `visit(List<Variable> &, Variable *)`, which may remove the variable.
template <class Visitor> void forEachVariable(const Shader &shader, Visitor visit) {
  for (Variable *variable : shader.variables())
    visit(shader.variables(), variable);
  for (const Function *function : shader.functions())
    for (Variable *variable : function->locals())
      visit(function->locals(), variable);
}

} // namespace

MemoryPlan::MemoryPlan(Shader &shader, const LoweringOptions &options, MemoryLayout &layout,
                       Arena &scratch)
    : shader_(shader), layout_(layout), scratch_(scratch),
      offsets_(scratch.filled<uint32_t>(shader.numVariables(), kNone)) {
  for (size_t i = 0; i < memories_.size(); ++i)
    memories_[i] = memoryFor(static_cast<Mode>(i), options);
  // A generic pointer must be able to tell them apart.
  if (shader.stage() == Stage::Kernel)
    for (Mode mode : {Mode::Shared, Mode::FunctionTemp, Mode::ShaderTemp, Mode::Constant}) {
      Memory &memory = memories_[static_cast<size_t>(mode)];
      memory.addressBits = addressBits(shader);
      if (memory.format == AddressFormat::Deref || memory.robust)
        fail("a kernel's ", mode, " memory cannot keep its derefs, or be robust");
    }
  for (const Function *function : shader.functions())
    keepIfPointersMix(*function);
  // decl_shared can ask for zeros, which is all that Vulkan allows, but for nothing else.
  for (const Variable *variable : shader.variables())
    if (variable->mode() == Mode::Shared && variable->initializer() &&
        !variable->initializer()->isZero())
      memories_[static_cast<size_t>(Mode::Shared)].format = AddressFormat::Deref;
  placeVariables();
}

const Memory *MemoryPlan::memory(Mode mode) const {
  const Memory &memory = memories_[static_cast<size_t>(mode)];
  return memory.format == AddressFormat::Deref ? nullptr : &memory;
}

bool MemoryPlan::lowers(const DerefInstr *root) const {
  return memory(root->mode()) && !(isScratch(root->mode()) && layout_.holdsOpaque(root->type()));
}

// A pointer to plain data inside a variable that keeps its derefs could not be told from a lowered
// one where it is cast. If one gets that far, the whole mode keeps its derefs.
void MemoryPlan::keepIfPointersMix(const Function &function) {
  std::span<bool> kept = scratch_.filled<bool>(function.numInstrIndices());
  for (const Block *block : function.blocks())
    for (const Instr *instr : block->instrs()) {
      const auto *deref = dyn_cast<DerefInstr>(instr);
      if (!deref || !isScratch(deref->mode()))
        continue;
      bool inChain = deref->parent() && deref->parent()->mode() == deref->mode();
      kept[deref->index()] = inChain ? kept[deref->parent()->index()] : !lowers(deref);
      if (!kept[deref->index()] || layout_.holdsOpaque(deref->type()))
        continue;
      for (const Use *use : deref->uses()) {
        const auto *access = dyn_cast<IntrinsicInstr>(use->user());
        if (!continuesChain(*use, deref->mode()) &&
            !(access && isMemoryAccess(access->op()) && use->position() == 0))
          memories_[static_cast<size_t>(deref->mode())].format = AddressFormat::Deref;
      }
    }
}

void MemoryPlan::placeVariables() {
  ArenaVector<const Variable *> shared(scratch_), scratch(scratch_), constants(scratch_);
  bool isKernel = shader_.stage() == Stage::Kernel;
  const Variable *localArguments = nullptr;
  auto sizeOf = [&](Mode mode) -> uint32_t & { return memories_[static_cast<size_t>(mode)].size; };
  rewriteInstrs(shader_, [&](Builder &, const Instr *instr) {
    if (const auto *load = dyn_cast<IntrinsicInstr>(instr);
        load && !earlierConstants_ && traits(load->op()).memory == Mode::Constant)
      earlierConstants_ = findConstantData(shader_);
    const auto *deref = dyn_cast<DerefInstr>(instr);
    if (!deref || deref->derefKind() != DerefKind::Var || !lowers(deref) ||
        std::exchange(offsets_[deref->variable()->index()], 0) != kNone)
      return false;
    if (deref->mode() == Mode::PushConst)
      sizeOf(Mode::PushConst) =
          std::clamp<uint64_t>(layout_.size(deref->type()), sizeOf(Mode::PushConst), UINT32_MAX);
    else if (deref->mode() == Mode::Shared && isKernel && deref->type()->is(TypeKind::Array) &&
             !deref->type()->length())
      localArguments = deref->variable();
    else if (deref->mode() == Mode::Shared)
      shared.push(deref->variable());
    else if (deref->mode() == Mode::Constant)
      constants.push(deref->variable());
    else if (isScratch(deref->mode()))
      scratch.push(deref->variable());
    return false;
  });
  auto place = [&](ArenaVector<const Variable *> &variables, Intrinsic op) {
    const IntrinsicInstr *earlier = findDeclaration(op);
    return layout_.place(variables.from(0), earlier ? earlier->attr(Attr::Size) : 0, offsets_,
                         isKernel ? kLargestKernelAlignment : 0);
  };
  sizeOf(Mode::Shared) = place(shared, Intrinsic::decl_shared);
  if (localArguments)
    offsets_[localArguments->index()] = sizeOf(Mode::Shared) =
        static_cast<uint32_t>(llvm::alignTo(sizeOf(Mode::Shared), kLargestKernelAlignment));
  sizeOf(Mode::FunctionTemp) = sizeOf(Mode::ShaderTemp) = place(scratch, Intrinsic::decl_scratch);
  if (!constants.empty()) {
    uint64_t start = earlierConstants_ ? layout_.size(earlierConstants_->type()) : 0;
    sizeOf(Mode::Constant) = layout_.place(constants.from(0), std::min<uint64_t>(start, UINT32_MAX),
                                           offsets_, isKernel ? kLargestKernelAlignment : 0);
    hasConstants_ = true;
  }
}

IntrinsicInstr *MemoryPlan::findDeclaration(Intrinsic op) const {
  for (Instr *instr : shader_.entryPoint()->startBlock()->instrs())
    if (auto *intrinsic = dyn_cast<IntrinsicInstr>(instr); intrinsic && intrinsic->op() == op)
      return intrinsic;
  return nullptr;
}

bool MemoryPlan::declare() {
  bool progress = hasConstants_;
  if (hasConstants_)
    packConstantData(shader_, earlierConstants_, offsets_, memory(Mode::Constant)->size, layout_,
                     scratch_);
  IntrinsicInstr *declarations[] = {findDeclaration(Intrinsic::decl_scratch),
                                    findDeclaration(Intrinsic::decl_shared)};
  Function &entry = *shader_.entryPoint();
  Builder builder(entry, Cursor::afterPhis(entry.startBlock()));
  forEachVariable(shader_, [&](List<Variable> &list, Variable *variable) {
    Mode mode = variable->mode();
    bool isShared = mode == Mode::Shared;
    if (!memory(mode) || !(isShared || (isScratch(mode) && !layout_.holdsOpaque(variable->type()))))
      return;
    list.remove(variable);
    progress = true;
    if (memory(mode)->size == 0)
      return;
    IntrinsicInstr *&declaration = declarations[isShared];
    if (!declaration)
      declaration =
          builder.intrinsic(isShared ? Intrinsic::decl_shared : Intrinsic::decl_scratch, {});
    declaration->setAttr(Attr::Size, memory(mode)->size);
    if (variable->initializer())
      declaration->setAttr(Attr::ZeroInitialize, 1);
  });
  return progress;
}

} // namespace spirnir
