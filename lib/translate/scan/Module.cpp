#include "translate/scan/Module.h"
#include "spirv/Words.h"
#include "translate/scan/IrSize.h"

#include <array>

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
  case TaskNV:
  case TaskEXT: return Stage::Task;
  case MeshNV:
  case MeshEXT: return Stage::Mesh;
  case RayGenerationKHR: return Stage::RayGen;
  case AnyHitKHR: return Stage::AnyHit;
  case ClosestHitKHR: return Stage::ClosestHit;
  case MissKHR: return Stage::Miss;
  case IntersectionKHR: return Stage::Intersection;
  case CallableKHR: return Stage::Callable;
  case Kernel: return Stage::Kernel;
  default: fail("the execution model ", spv::describe(model), " is not supported");
  }
}

constexpr bool isTerminator(Op op) {
  return (op >= Op::Branch && op <= Op::Unreachable) || op == Op::TerminateInvocation ||
         op == Op::IgnoreIntersectionKHR || op == Op::TerminateRayKHR ||
         op == Op::EmitMeshTasksEXT || op == Op::AbortKHR;
}

/// Control does not come back from these, yet the block goes on to a terminator.
constexpr bool endsInvocationNV(Op op) {
  return op == Op::IgnoreIntersectionNV || op == Op::TerminateRayNV;
}

/// What may stand between functions, and between the blocks of one.
bool isDebugInfo(Op op) {
  return op == Op::Line || op == Op::NoLine || op == Op::Nop || op == Op::ExtInst ||
         op == Op::ExtInstWithForwardRefsKHR;
}

/// What pass 1 asks about each instruction of a block.
struct InBlock {
  [[no_unique_address]] IrSize size;
  bool shapesBlock = false; ///< Whether there is something to note about it.
};

constexpr auto kInBlock = [] {
  std::array<InBlock, spv::opcodeLimit> table{};
  for (uint32_t opcode = 0; opcode < table.size(); ++opcode) {
    auto op = static_cast<Op>(opcode);
    table[opcode].size = irSizeOf(op);
    table[opcode].shapesBlock = (op >= Op::Phi && op <= Op::Label) ||
                                (op >= Op::Function && op <= Op::FunctionCall) ||
                                isTerminator(op) || endsInvocationNV(op) || takesCallback(op);
  }
  return table;
}();
static_assert(sizeof(InBlock) == sizeof(spv::OpInfo), "one scaled index serves both tables");

uint16_t decorationKind(uint32_t word) {
  if (word >= Decoration::kMemberName) [[unlikely]]
    fail("the decoration ", word, " is not supported");
  return static_cast<uint16_t>(word);
}

uint32_t memberIndex(uint32_t word) {
  if (word == kNone) [[unlikely]]
    fail("no struct has member ", kNone);
  return word;
}

} // namespace

/// Steps through instructions, checks that each is known and whole, and notes its result. A loop
/// makes its own, so that these fields stay in registers.
class Module::Framer {
public:
  Framer(Module &module, uint32_t start)
      : module_(module), words_(module.words_.data()), ids_(module.ids_.data()),
        numWords_(module.numWords()), bound_(module.bound()), end_(start) {}

  bool atEnd() const { return end_ == numWords_; }
  /// Of the instruction that was read last.
  uint32_t offset() const { return static_cast<uint32_t>(offset_); }
  uint32_t endOffset() const { return static_cast<uint32_t>(end_); }
  void skipTo(uint32_t offset) { end_ = offset; }

  /// The next instruction, where the module is known to go on.
  Instruction read() { return readUpTo(numWords_); }
  /// The same, for one that cannot be the module's last.
  Instruction readInner() { return readUpTo(numWords_ - 1); }
  /// The same, before the functions. That is about half of a module, so asking for twice as many
  /// words as have been read brings the functions into the cache too.
  Instruction readAndPrefetch() {
    __builtin_prefetch(words_ + std::min(2 * end_ + spv::kWordsAhead, numWords_));
    return read();
  }

  /// Whether there is a result is a branch that no processor predicts. So an instruction with none
  /// "defines" ID 0, which no module may use.
  Id &define() const {
    auto ifResult = static_cast<uint32_t>(int32_t{info_->resultMask});
    size_t id = (words_ + offset_)[info_->resultWord] & ifResult;
    if (id >= bound_ || ids_[id].definition & ifResult) [[unlikely]]
      module_.failDefinition();
    ids_[id].definition = offset();
    return ids_[id];
  }

private:
  Instruction readUpTo(size_t limit) {
    offset_ = end_;
    module_.current_ = offset();
    Instruction inst(words_ + offset_);
    size_t opcode = static_cast<size_t>(inst.op()), length = inst.numWords();
    end_ += length;
    if (opcode >= spv::opcodeLimit) [[unlikely]]
      module_.failFraming();
    info_ = &spv::info(inst.op());
    if (length <= info_->minOperands || end_ > limit) [[unlikely]]
      module_.failFraming();
    return inst;
  }

  Module &module_;
  const uint32_t *words_;
  Id *ids_;
  size_t numWords_;
  size_t bound_;
  size_t offset_ = 0;
  size_t end_;
  const spv::OpInfo *info_ = nullptr;
};

Module::Module(std::span<const std::byte> bytes, const Limits &limits, Arena &scratch)
    : scratch_(scratch), words_(spv::readWords(bytes, limits, scratch)), ids_(scratch, bound()),
      preamble_(scratch, 16), executionModes_(scratch, 8), entryPoints_(scratch, 1),
      functions_(scratch, 4), blocks_(scratch, 16), calls_(scratch),
      groupBudget_(uint64_t{numWords()} + limits.aggregateElements) {
  try {
    ids_[0].definition = spv::kHeaderWords;
    Framer framer(*this, scanDeclarations(scanPreamble(spv::kHeaderWords)));
    while (!framer.atEnd()) {
      Op op = framer.read().op();
      framer.define();
      if (op == Op::Function)
        framer.skipTo(scanFunction(framer.offset()));
      else if (!isDebugInfo(op))
        fail("this instruction cannot stand after the first function and outside any");
    }
  } catch (Failure &failure) {
    place(failure, current_);
    if (current_ < numWords() && failure.diagnostic.byteOffset == size_t{current_} * 4)
      failure.diagnostic.opcode = spv::name(static_cast<Op>(words_[current_] & 0xffff));
    throw;
  }
  ids_[0].definition = 0;
  if (entryPoints_.empty())
    fail("the module has no entry point");
}

void Module::failFraming() const {
  uint32_t count = words_[current_] >> 16, opcode = words_[current_] & 0xffff;
  const spv::OpInfo &info = spv::info(static_cast<Op>(opcode));
  if (!info.known())
    fail("opcode ", opcode, " is unknown");
  if (count <= info.minOperands)
    fail("the instruction has ", counted(count, "word"), ", and needs at least ",
         info.minOperands + 1);
  if (current_ + count == numWords())
    failInsideFunction();
  fail("the module is truncated: it ends inside this instruction of ", counted(count, "word"));
}

void Module::failInsideFunction() const {
  failAt(numWords(), "the module is truncated: it ends inside a function");
}

void Module::failDefinition() const {
  uint32_t id = words_[current_ + spv::info(at(current_).op()).resultWord];
  fail("%", id, id == 0 || id >= bound() ? " is not a valid ID" : " is defined twice",
       "; the module's bound is ", bound());
}

uint32_t Module::scanPreamble(uint32_t start) {
  for (Framer framer(*this, start); !framer.atEnd();) {
    Instruction inst = framer.readAndPrefetch();
    uint32_t offset = framer.offset();
    switch (inst.op()) {
    case Op::ExtInstImport: framer.define(); [[fallthrough]];
    case Op::Capability:
    case Op::Extension:
    case Op::MemoryModel: preamble_.push(offset); break;
    case Op::ExecutionMode:
    case Op::ExecutionModeId: executionModes_.push(offset); break;
    case Op::EntryPoint: addEntryPoint(inst); break;
    case Op::Name: ids_[inst.required(0)].name = offset; break;
    case Op::MemberName:
      decorate(inst.required(0), memberIndex(inst.required(1)), inst, Decoration::kMemberName, 2);
      break;
    case Op::Decorate:
    case Op::DecorateId:
    case Op::DecorateString:
      decorate(inst.required(0), kNone, inst, decorationKind(inst.required(1)), 2);
      break;
    case Op::MemberDecorate:
    case Op::MemberDecorateIdEXT:
    case Op::MemberDecorateString:
      decorate(inst.required(0), memberIndex(inst.required(1)), inst,
               decorationKind(inst.required(2)), 3);
      break;
    case Op::GroupDecorate:
    case Op::GroupMemberDecorate: applyGroup(inst); break;
    case Op::String:
    case Op::DecorationGroup: framer.define(); break;
    case Op::Nop:
    case Op::Source:
    case Op::SourceContinued:
    case Op::SourceExtension:
    case Op::ModuleProcessed: break;
    default: return offset;
    }
  }
  return numWords();
}

/// Pass 2 refuses whatever does not belong among them.
uint32_t Module::scanDeclarations(uint32_t start) {
  startOfDeclarations_ = start;
  endOfDeclarations_ = numWords();
  uint32_t count = 0;
  for (Framer framer(*this, start); !framer.atEnd(); framer.define(), ++count)
    if (framer.readAndPrefetch().op() == Op::Function) {
      endOfDeclarations_ = framer.offset();
      break;
    }
  numDeclarations_ = count;
  return endOfDeclarations_;
}

void Module::addEntryPoint(Instruction inst) {
  entryPoints_.push({inst, inst.string(2), stageOf(inst.as<spv::ExecutionModel>(0))});
}

inline void Module::decorate(uint32_t target, uint32_t member, Instruction inst, uint16_t kind,
                             uint16_t firstOperand) {
  Id &id = ids_[target];
  if (id.definition) [[unlikely]]
    refuseIfGroup(target);
  decorationFilter_ |= uint64_t{kind != Decoration::kMemberName} << kind % 64;
  id.decorations = new (scratch_.allocate(sizeof(Decoration)))
      Decoration{inst, id.decorations, member, kind, firstOperand};
}

void Module::refuseIfGroup(uint32_t target) const {
  if (target && definition(target).op() == Op::DecorationGroup)
    fail("the decorations of the group %", target, " must come before it");
}

void Module::applyGroup(Instruction inst) {
  if (!inst[0] || definition(inst[0]).op() != Op::DecorationGroup)
    fail(describe(inst[0]), " is not a decoration group");
  bool toMembers = inst.op() == Op::GroupMemberDecorate;
  for (uint32_t operand = 1; inst.has(operand); operand += toMembers ? 2 : 1)
    for (const Decoration *shared = decorations(inst[0]); shared; shared = shared->next) {
      if (groupBudget_-- == 0)
        fail("the decorations that groups expand to exceed the aggregate-elements limit");
      decorate(inst[operand], toMembers ? memberIndex(inst[operand + 1]) : shared->member,
               shared->inst, shared->number, shared->firstOperand);
    }
}

uint32_t Module::scanFunction(uint32_t start) {
  ids_.ofResult(at(start).result()).index = static_cast<uint32_t>(functions_.size());
  FunctionInfo &function = functions_.push();
  function.start = start;
  function.firstBlock = static_cast<uint32_t>(blocks_.size());
  function.firstCall = static_cast<uint32_t>(calls_.size());
  for (Framer framer(*this, after(start));;) {
    if (framer.atEnd())
      failInsideFunction();
    Op op = framer.read().op();
    if (op == Op::FunctionEnd) {
      function.end = framer.offset();
      function.endOfBlocks = static_cast<uint32_t>(blocks_.size());
      function.endOfCalls = static_cast<uint32_t>(calls_.size());
      return framer.endOffset();
    }
    Id &result = framer.define();
    if (op == Op::Label) {
      result.index = static_cast<uint32_t>(blocks_.size());
      framer.skipTo(scanBlock(framer.offset()));
    } else if (op == Op::FunctionParameter ? blocks_.size() != function.firstBlock
                                           : !isDebugInfo(op)) {
      fail("this instruction stands in a function but outside any block");
    }
  }
}

uint32_t Module::scanBlock(uint32_t label) {
  BlockInfo &block = blocks_.push();
  block.label = label;
  if (after(label) == numWords())
    failInsideFunction();
  uintptr_t decorations = 0;
  int64_t irBytes = irBytesOfBlocks_;
  for (Framer framer(*this, after(label));;) {
    Instruction inst = framer.readInner();
    Op op = inst.op();
    const InBlock &known = kInBlock[static_cast<size_t>(op)];
    irBytes += known.size.of(inst.numWords());
    decorations |= reinterpret_cast<uintptr_t>(framer.define().decorations);
    if (!known.shapesBlock) [[likely]]
      continue;
    uint32_t offset = framer.offset();
    if (isTerminator(op)) {
      if (!block.terminator)
        block.terminator = offset;
      block.decorated = decorations != 0;
      irBytesOfBlocks_ = irBytes;
      return framer.endOffset();
    }
    if (op == Op::Label || (op >= Op::Function && op <= Op::FunctionEnd))
      fail("the block before this instruction has no terminator");
    if (block.terminator)
      continue;
    if (op == Op::Phi)
      block.lastPhi = offset;
    else if (op == Op::LoopMerge || op == Op::SelectionMerge)
      block.merge = offset;
    else if (op == Op::FunctionCall || takesCallback(op))
      calls_.push(offset);
    else if (endsInvocationNV(op))
      block.terminator = offset;
  }
}

size_t Module::expectedIrBytes() const {
  // Which functions belong to one of several entry points is not known yet.
  int64_t ofBlocks = entryPoints_.size() == 1 ? std::max<int64_t>(irBytesOfBlocks_, 0) : 0;
  return kIrBytesOfShader + size_t{numDeclarations_} * kIrBytesOfDeclaration + ofBlocks;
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
