// Loads, stores and copies, and their memory operands.
#include "emit/ops/Instructions.h"
#include "support/Failure.h"

namespace spirnir::emit {
namespace {

/// Whether the memory model lets an access to the memory be non-private.
bool isSharedMemory(Mode mode) {
  return (Mode::Ubo | Mode::Ssbo | Mode::Global | Mode::Shared).has(mode);
}

Flags<Access> accessOf(const IntrinsicInstr &instr, Direction direction) {
  bool readsSource = direction == Direction::Read && instr.hasAttr(Attr::SrcAccess);
  return instr.flagsAttr<Access>(readsSource ? Attr::SrcAccess : Attr::Access);
}

/// One side of a load, a store or a copy, or a part of that.
struct Operation {
  const IntrinsicInstr *instr;
  const DerefInstr *deref;
  Direction direction;
  const Type *type;
  Value pointer;

  static Operation of(Body &body, const IntrinsicInstr &instr, unsigned position,
                      Direction direction) {
    const DerefInstr *deref = instr.deref(position);
    return {&instr, deref, direction, deref->type(),
            pointerForAccess(body, *deref, accessOf(instr, direction))};
  }

  Operation child(Body &body, uint32_t index) const {
    Operation part{instr, deref, direction, type->child(index),
                   pointerToChild(body, pointer, type, index)};
    if (accessOf(*instr, direction).has(Access::NonUniform))
      body.module.markNonUniform(part.pointer.id);
    return part;
  }

  /// The stated alignment is that of the whole. Any part has at least that of its scalars.
  uint32_t alignment(Body &body) const {
    if (!body.place(*deref).isAligned)
      return 0;
    uint32_t stated = type == deref->type() ? instr->attr(Attr::Align) : 0;
    bool hasSize = !type->is(TypeKind::Void);
    return std::max<uint32_t>(stated,
                              hasSize ? body.types.inMemory(type, deref->mode()).largestScalar : 1);
  }

  void appendOperands(Body &body, Args &args) const {
    namespace operand = spv::MemoryAccess;
    Flags<Access> access = accessOf(*instr, direction);
    Coherence coherence(body, isSharedMemory(deref->mode()) ? access : Flags<Access>(),
                        instr->attr<Scope>(Attr::MemoryScope), direction);
    // Physical memory has no variable to call coherent, and what is volatile is coherent too.
    if (deref->mode() == Mode::Global && access.has(Access::Coherent) &&
        !body.module.hasVulkanMemoryModel() && !body.place(*deref).isCoherent)
      access |= Access::Volatile;
    uint32_t aligned = alignment(body);
    uint32_t mask = (access.has(Access::Volatile) ? operand::Volatile : 0) |
                    (aligned ? operand::Aligned : 0) |
                    (access.has(Access::NonTemporal) ? operand::Nontemporal : 0) |
                    (coherence.isNonPrivate ? operand::NonPrivatePointer : 0);
    if (coherence.scope.id)
      mask |= direction == Direction::Read ? operand::MakePointerVisible
                                           : operand::MakePointerAvailable;
    if (mask)
      args.push_back(mask);
    if (aligned)
      args.push_back(aligned);
    if (coherence.scope.id)
      args.push_back(coherence.scope);
  }

  Id load(Body &body, Id resultType) const {
    Args args{pointer};
    appendOperands(body, args);
    return body.op(Op::Load, resultType, args);
  }

  void store(Body &body, Id object) const {
    Args args{pointer, object};
    appendOperands(body, args);
    body.effect(Op::Store, args);
  }
};

Value writeLoad(Body &body, const IntrinsicInstr &instr) {
  ValueType type = body.typeOf(instr);
  return {Operation::of(body, instr, 0, Direction::Read).load(body, body.types.of(type)), false,
          type};
}

void writeStore(Body &body, const IntrinsicInstr &instr) {
  Operation to = Operation::of(body, instr, 0, Direction::Write);
  uint32_t mask = instr.attr(Attr::WriteMask);
  unsigned count = to.type->numComponents();
  if (mask == (1U << count) - 1)
    return to.store(body, body.src(instr, 1).id);
  for (unsigned i = 0; i < count; ++i)
    if (mask >> i & 1)
      to.child(body, i).store(body,
                              body.get(channel(instr.src(1), i), body.types.loaded(to.type)).id);
}

/// Copies in one piece what SPIR-V lets be, and takes the rest apart.
void writeCopy(Body &body, const IntrinsicInstr &instr) {
  struct Level {
    Operation to, from;
    uint32_t next;
  };
  std::vector<Level> levels;
  auto copy = [&](const Operation &to, const Operation &from) {
    MemoryType target = body.types.inMemory(to.type, to.deref->mode());
    MemoryType source = body.types.inMemory(from.type, from.deref->mode());
    bool inOnePiece = (target.id == source.id || body.module.isAtLeast(4)) &&
                      !body.types.isStorageOnly(source.small);
    if (to.type->isAggregate() && !inOnePiece)
      return levels.push_back({to, from, 0});
    if (to.type->isAggregate())
      body.types.requireArithmetic(source.small);
    Id object = from.load(body, source.id);
    to.store(body, target.id == source.id ? object : body.op(Op::CopyLogical, target.id, {object}));
  };

  Operation whole = Operation::of(body, instr, 0, Direction::Write);
  copy(whole, Operation::of(body, instr, 1, Direction::Read));
  while (!levels.empty()) {
    Level &level = levels.back();
    if (level.next == level.to.type->length()) {
      levels.pop_back();
      continue;
    }
    if (body.context.elementBudget-- == 0)
      failLimit("the number of elements copied one by one", "aggregate-elements",
                body.context.shader.limits().aggregateElements);
    uint32_t index = level.next++;
    Operation to = level.to.child(body, index);
    copy(to, level.from.child(body, index));
  }
}

Value writeArrayLength(Body &body, const IntrinsicInstr &instr) {
  const DerefInstr &array = *instr.deref();
  if (array.derefKind() != DerefKind::Struct)
    fail("SPIR-V gives the length of a runtime array only through the block that holds it");
  const DerefInstr &block = *array.parent();
  Value pointer = pointerForAccess(body, block, instr.access());
  ValueType type =
      instr.bitSize() == 64 && body.capabilities.declared(Capability::Shader64BitIndexingEXT)
          ? kUint.withBitSize(64)
          : kUint;
  if (pointer.type.pointee)
    return body.resize(body.op(Op::ArrayLength, type, {pointer, array.member()}), instr.bitSize());
  Id structure = body.types.inMemory(block.type(), block.mode()).id;
  return body.resize(body.op(Op::UntypedArrayLengthKHR, type, {structure, pointer, array.member()}),
                     instr.bitSize());
}

Value writeBufferPointer(Body &body, const IntrinsicInstr &instr) {
  Value pointer = body.op(Op::BufferPointerEXT, body.typeOf(instr),
                          {pointerForAccess(body, *instr.deref(), instr.access())});
  decorateAccess(body.module, pointer.id, instr.access());
  return pointer;
}

} // namespace

Coherence::Coherence(Body &body, Flags<Access> access, Scope stated, Direction direction) {
  if (!body.module.hasVulkanMemoryModel())
    return;
  Access propagates = direction == Direction::Read ? Access::MakeVisible : Access::MakeAvailable;
  if (access.has(Access::Coherent | propagates))
    scope = scopeOf(body, stated == Scope::None ? Scope::QueueFamily : stated);
  isNonPrivate = scope.id || access.has(Access::NonPrivate);
}

void appendMemoryOperands(Body &body, Args &args, const IntrinsicInstr &instr, unsigned position,
                          Direction direction) {
  Operation::of(body, instr, position, direction).appendOperands(body, args);
}

Written writeMemoryIntrinsic(Body &body, const IntrinsicInstr &instr) {
  using enum Intrinsic;
  switch (instr.op()) {
  case load_deref: return writeLoad(body, instr);
  case store_deref: writeStore(body, instr); return Value();
  case copy_deref: writeCopy(body, instr); return Value();
  case deref_buffer_array_length: return writeArrayLength(body, instr);
  case load_buffer_pointer: return writeBufferPointer(body, instr);
  case ptr_diff: return writePointerDifference(body, instr);
  // It is written with the cast that gives it a type.
  case raw_access_chain: return Value();
  default: return std::nullopt;
  }
}

} // namespace spirnir::emit
