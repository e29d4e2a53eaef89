#include "translate/Module.h"
#include "spirv/Words.h"

#include <utility>

namespace spirnir::translator {
namespace {

Stage stageOf(spv::ExecutionModel model) {
  using enum spv::ExecutionModel;
  switch (model) {
  case Vertex: return Stage::Vertex;
  case TessellationControl: return Stage::TessCtrl;
  case TessellationEvaluation: return Stage::TessEval;
  case Geometry: return Stage::Geometry;
  case Fragment: return Stage::Fragment;
  case GLCompute: return Stage::Compute;
  case TaskEXT: return Stage::Task;
  case MeshEXT: return Stage::Mesh;
  case RayGenerationKHR: return Stage::RayGen;
  case AnyHitKHR: return Stage::AnyHit;
  case ClosestHitKHR: return Stage::ClosestHit;
  case MissKHR: return Stage::Miss;
  case IntersectionKHR: return Stage::Intersection;
  case CallableKHR: return Stage::Callable;
  case Kernel: fail("OpenCL kernels (execution model Kernel) are not supported");
  default: fail("the execution model ", spv::describe(model), " is not supported");
  }
}

bool isTerminator(Op op) {
  return (op >= Op::Branch && op <= Op::Unreachable) || op == Op::TerminateInvocation ||
         op == Op::IgnoreIntersectionKHR || op == Op::TerminateRayKHR ||
         op == Op::EmitMeshTasksEXT || op == Op::AbortKHR;
}

/// What may stand between functions, and between the blocks of one.
bool isDebugInfo(Op op) {
  return op == Op::Line || op == Op::NoLine || op == Op::Nop || op == Op::ExtInst ||
         op == Op::ExtInstWithForwardRefsKHR;
}

/// Whether pass 1 notes anything about an instruction inside a block.
bool shapesControlFlow(Op op) {
  return (op >= Op::Phi && op <= Op::Unreachable) ||
         (op >= Op::Function && op <= Op::FunctionCall) || op >= Op::TerminateInvocation;
}

} // namespace

/// Checks that each instruction is known and whole, and notes its result. A loop makes its own, so
/// that these fields stay in registers.
class Module::Framer {
public:
  explicit Framer(Module &module)
      : module_(module), words_(module.words_.data()), ids_(&module.ids_[0]),
        numWords_(module.numWords()), bound_(module.bound()) {}

  [[gnu::always_inline]] Instruction operator()(uint32_t offset) const {
    module_.current_ = offset;
    if (offset == numWords_) [[unlikely]]
      module_.failFraming(offset);
    Instruction inst(words_, offset);
    spv::OpInfo info = spv::info(inst.op());
    // An unknown opcode needs 0 words, which wraps.
    if (inst.numWords() <= info.minWords - 1U || inst.endOffset() > numWords_) [[unlikely]]
      module_.failFraming(offset);
    // Whether there is a result is a branch that no processor predicts. So an instruction with
    // none "defines" ID 0, which no module may use.
    uint32_t ifResult = 0U - info.hasResult;
    uint32_t id = words_[offset + info.hasResult + info.hasType] & ifResult;
    if (id >= bound_ || ids_[id].definition & ifResult) [[unlikely]]
      fail("%", id, id == 0 || id >= bound_ ? " is not a valid ID" : " is defined twice",
           "; the module's bound is ", bound_);
    ids_[id].definition = offset;
    return inst;
  }

private:
  Module &module_;
  const uint32_t *words_;
  Id *ids_;
  uint32_t numWords_;
  uint32_t bound_;
};

Module::Module(std::span<const std::byte> bytes, const Limits &limits, Arena &scratch)
    : scratch_(scratch), words_(spv::readWords(bytes, limits, scratch)), ids_(scratch, bound()),
      preamble_(scratch), entryPoints_(scratch), functions_(scratch), blocks_(scratch),
      calls_(scratch), groupBudget_(uint64_t{numWords()} + limits.aggregateElements) {
  try {
    ids_[0].definition = spv::kHeaderWords;
    uint32_t offset = scanPreamble(spv::kHeaderWords);
    const Framer frame(*this);
    while (offset < numWords()) {
      Instruction inst = frame(offset);
      if (inst.op() == Op::Function)
        offset = scanFunction(offset);
      else if (isDebugInfo(inst.op()))
        offset = inst.endOffset();
      else
        fail("this instruction cannot stand after the first function and outside any");
    }
  } catch (Failure &failure) {
    failure.diagnostic.byteOffset = size_t{current_} * 4;
    if (current_ < numWords())
      failure.diagnostic.opcode = spv::name(static_cast<Op>(words_[current_] & 0xffff));
    throw;
  }
  ids_[0].definition = 0;
  if (entryPoints_.empty())
    fail("the module has no entry point");
}

void Module::failFraming(uint32_t offset) const {
  if (offset == numWords())
    fail("the module is truncated: it ends inside a function");
  uint32_t count = words_[offset] >> 16, opcode = words_[offset] & 0xffff;
  spv::OpInfo info = spv::info(static_cast<Op>(opcode));
  if (!info.known)
    fail("opcode ", opcode, " is unknown");
  if (count < info.minWords)
    fail("the instruction has ", count, " words, and needs at least ", info.minWords);
  fail("the module is truncated: it ends inside this instruction of ", count, " words");
}

uint32_t Module::scanPreamble(uint32_t offset) {
  const Framer frame(*this);
  for (uint32_t end = numWords(); offset < end && at(offset).op() != Op::Function;) {
    Instruction inst = frame(offset);
    switch (inst.op()) {
    case Op::Capability:
    case Op::Extension:
    case Op::ExtInstImport:
    case Op::MemoryModel:
    case Op::ExecutionMode:
    case Op::ExecutionModeId: preamble_.push(offset); break;
    case Op::EntryPoint: addEntryPoint(inst); break;
    case Op::Name: ids_[inst[0]].name = offset; break;
    case Op::MemberName: decorate(inst[0], {inst, nullptr, inst[1], 2}); break;
    case Op::Decorate:
    case Op::DecorateId:
    case Op::DecorateString: decorate(inst[0], {inst, nullptr, kNone, 2}); break;
    case Op::MemberDecorate:
    case Op::MemberDecorateIdEXT:
    case Op::MemberDecorateString: decorate(inst[0], {inst, nullptr, inst[1], 3}); break;
    case Op::GroupDecorate:
    case Op::GroupMemberDecorate: applyGroup(inst); break;
    case Op::Source:
    case Op::SourceContinued:
    case Op::SourceExtension:
    case Op::String:
    case Op::ModuleProcessed:
    case Op::DecorationGroup: break;
    default: return scanDeclarations(inst);
    }
    offset = inst.endOffset();
  }
  return offset;
}

/// Pass 2 refuses whatever does not belong among them.
uint32_t Module::scanDeclarations(Instruction first) {
  const Framer frame(*this);
  uint32_t offset = first.endOffset();
  for (uint32_t end = numWords(); offset < end && at(offset).op() != Op::Function;)
    offset = frame(offset).endOffset();
  startOfDeclarations_ = first.offset();
  return endOfDeclarations_ = offset;
}

void Module::addEntryPoint(Instruction inst) {
  entryPoints_.push({inst, inst.string(2), stageOf(inst.as<spv::ExecutionModel>(0))});
}

[[gnu::always_inline]] inline void Module::decorate(uint32_t target, Decoration decoration) {
  Id &id = ids_[target];
  if (id.definition && target && at(id.definition).op() == Op::DecorationGroup) [[unlikely]]
    fail("the decorations of the group %", target, " must come before it");
  if (decoration.member == kNone && (decoration.isMemberName() || decoration.firstOperand != 2))
    fail("no struct has member ", kNone);
  decoration.next = id.decorations;
  id.decorations = scratch_.make<Decoration>(decoration);
}

void Module::applyGroup(Instruction inst) {
  if (!inst[0] || definition(inst[0]).op() != Op::DecorationGroup)
    fail(describe(inst[0]), " is not a decoration group");
  bool toMembers = inst.op() == Op::GroupMemberDecorate;
  for (uint32_t operand = 1; inst.has(operand); operand += toMembers ? 2 : 1)
    for (const Decoration *shared = decorations(inst[0]); shared; shared = shared->next) {
      if (groupBudget_-- == 0)
        fail("the decorations that groups expand to exceed the aggregate-elements limit");
      Decoration copy = *shared;
      if (toMembers)
        copy.member = inst[operand + 1];
      decorate(inst[operand], copy);
    }
}

uint32_t Module::scanFunction(uint32_t offset) {
  const Framer frame(*this);
  FunctionInfo function{.start = offset,
                        .firstBlock = static_cast<uint32_t>(blocks_.size()),
                        .firstCall = static_cast<uint32_t>(calls_.size())};
  ids_[at(offset)[1]].index = static_cast<uint32_t>(functions_.size());
  offset = at(offset).endOffset();
  for (Instruction inst = frame(offset); inst.op() != Op::FunctionEnd; inst = frame(offset)) {
    bool isParameter = inst.op() == Op::FunctionParameter && blocks_.size() == function.firstBlock;
    if (inst.op() == Op::Label)
      offset = scanBlock(offset);
    else if (isParameter || isDebugInfo(inst.op()))
      offset = inst.endOffset();
    else
      fail("this instruction stands in a function but outside any block");
  }
  function.end = offset;
  function.endOfBlocks = static_cast<uint32_t>(blocks_.size());
  function.endOfCalls = static_cast<uint32_t>(calls_.size());
  functions_.push(function);
  return at(offset).endOffset();
}

uint32_t Module::scanBlock(uint32_t offset) {
  const Framer frame(*this);
  BlockInfo block{.label = offset};
  ids_[at(offset)[0]].index = static_cast<uint32_t>(blocks_.size());
  for (offset = at(offset).endOffset();;) {
    Instruction inst = frame(offset);
    Op op = inst.op();
    offset = inst.endOffset();
    if (!shapesControlFlow(op)) [[likely]]
      continue;
    if (isTerminator(op)) {
      if (!block.terminator)
        block.terminator = inst.offset();
      blocks_.push(block);
      return offset;
    }
    if (op == Op::Label || (op >= Op::Function && op <= Op::FunctionEnd))
      fail("the block before this instruction has no terminator");
    if (block.terminator)
      continue;
    if (op == Op::Phi)
      block.lastPhi = inst.offset();
    else if (op == Op::LoopMerge || op == Op::SelectionMerge)
      block.merge = inst.offset();
    else if (op == Op::FunctionCall || takesCallback(op))
      calls_.push(inst.offset());
    else if (op == Op::IgnoreIntersectionNV || op == Op::TerminateRayNV)
      block.terminator = inst.offset();
  }
}

Instruction Module::definition(uint32_t id) const {
  if (!ids_[id].definition)
    fail(describe(id), " is never defined");
  return at(ids_[id].definition);
}

uint32_t Module::functionIndex(uint32_t id) const {
  const Id &entry = ids_[id];
  if (entry.index >= functions_.size() || functions_[entry.index].start != entry.definition)
    fail(describe(id), " is not a function");
  return entry.index;
}

uint32_t Module::blockIndex(uint32_t id, const FunctionInfo &function) const {
  const Id &entry = ids_[id];
  if (entry.index < function.firstBlock || entry.index >= function.endOfBlocks ||
      blocks_[entry.index].label != entry.definition)
    fail(describe(id), " is not a block of this function");
  return entry.index;
}

} // namespace spirnir::translator
