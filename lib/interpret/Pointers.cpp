// Derefs, and the intrinsics that reach memory through them.
#include "interpret/Subgroup.h"
#include "ir/Descriptors.h"

#include "llvm/Support/MathExtras.h"

namespace spirnir::interpret {
namespace {

AluOp combinerOf(AtomicOp op) {
  switch (op) {
  case AtomicOp::IAdd: return AluOp::iadd;
  case AtomicOp::IMin: return AluOp::imin;
  case AtomicOp::UMin: return AluOp::umin;
  case AtomicOp::IMax: return AluOp::imax;
  case AtomicOp::UMax: return AluOp::umax;
  case AtomicOp::IAnd: return AluOp::iand;
  case AtomicOp::IOr: return AluOp::ior;
  case AtomicOp::IXor: return AluOp::ixor;
  case AtomicOp::FAdd: return AluOp::fadd;
  case AtomicOp::FMin: return AluOp::fmin;
  case AtomicOp::FMax: return AluOp::fmax;
  case AtomicOp::Exchange: break;
  }
  return AluOp::mov;
}

int64_t indexOf(const Subgroup &subgroup, const DerefInstr &deref, unsigned lane) {
  return llvm::SignExtend64(subgroup.scalar(deref.arrayIndex(), lane),
                            deref.arrayIndex()->bitSize());
}

/// In an array of descriptors of the given element type.
Pointer selectDescriptor(Memory &memory, Pointer array, const Type *element, int64_t index) {
  uint64_t buffersEach = 1;
  for (const Type *type = element; type->is(TypeKind::Array); type = type->element())
    buffersEach = llvm::SaturatingMultiply<uint64_t>(buffersEach, type->length());
  Pointer selected = Memory::advance(array, index, buffersEach);
  if (element->is(TypeKind::Array))
    return selected;
  const Variable &variable = *memory.regionOf(array).variable;
  return memory.descriptor(variable.descriptorSet(), variable.binding(),
                           std::min<uint64_t>(Memory::offsetOf(selected), kNone));
}

/// SPV_NV_raw_access_chains checks either each component, or the whole element.
Pointer rawAccessChain(Memory &memory, const IntrinsicInstr &instr, Pointer base, int64_t index,
                       int64_t offset) {
  const uint32_t stride = instr.attr(Attr::Stride);
  const auto robustness = instr.attr<Robustness>(Attr::Robustness);
  Pointer element = Memory::advance(base, index, stride);
  if (robustness == Robustness::PerElement && memory.bytesAfter(element) < stride)
    offset = INT64_MAX;
  return Memory::advance(element, offset) | (robustness == Robustness::None ? 0 : Memory::kRobust);
}

} // namespace

Pointer Subgroup::follow(const DerefInstr &deref, unsigned lane) {
  if (deref.derefKind() == DerefKind::Var)
    return machine_.addressOf(*deref.variable());
  const Pointer parent = scalar(deref.src(0), lane);
  if (deref.derefKind() == DerefKind::Cast)
    return parent;

  Layout &layout = machine_.layout;
  int64_t count = 1;
  uint64_t stride = 0;
  if (deref.derefKind() == DerefKind::Struct) {
    stride = layout.offset(deref.parent()->type(), deref.member());
  } else {
    count = indexOf(*this, deref, lane);
    if (machine_.memory.regionOf(parent).kind == Region::Kind::Descriptors)
      return selectDescriptor(machine_.memory, parent, deref.type(), count);
    // After lower_descriptors, a pointer to an array of descriptors is one to the first of them.
    if (selectsBuffer(deref))
      return machine_.memory.laterDescriptor(parent, count * countDescriptors(deref.type()));
    if (deref.derefKind() == DerefKind::Array)
      stride = layout.stride(deref.parent()->type());
    else
      stride = deref.stride() ? deref.stride() : layout.size(deref.type());
  }
  // A physical address is a number like any other, which the shader may look at.
  return deref.mode() == Mode::Global ? parent + count * stride
                                      : Memory::advance(parent, count, stride);
}

Pointer Subgroup::target(const DerefInstr *deref, unsigned lane) const {
  // Vulkan bounds an access to a buffer by the buffer's range, and shaders do rely on that.
  if ((Mode::Ubo | Mode::Ssbo | Mode::PushConst | Mode::Global).has(deref->mode()))
    return scalar(deref, lane);
  for (const DerefInstr *step = deref;
       (DerefKind::Array | DerefKind::Struct).has(step->derefKind()); step = step->parent()) {
    if (step->derefKind() == DerefKind::Struct)
      continue;
    int64_t index = indexOf(*this, *step, lane);
    uint32_t length = step->parent()->type()->length();
    if (index < 0 || (length && index >= length))
      fail("out of bounds: index ", index, " into ",
           length ? concat(length, " elements") : "a runtime array");
  }
  return scalar(deref, lane);
}

Components Subgroup::load(Pointer from, const Instr &like, unsigned lane, uint64_t stride) {
  Components value{};
  for (unsigned i = 0; i < like.numComponents(); ++i)
    value[i] = machine_.load(Memory::advance(from, i, stride ? stride : bytesOf(like.bitSize())),
                             like.bitSize(), invocation(lane));
  return value;
}

void Subgroup::storeScalar(Pointer to, uint64_t bits, unsigned bitSize, unsigned lane) {
  if (!(helpers_ & laneBit(lane)) || machine_.memory.regionOf(to).kind != Region::Kind::Buffer)
    machine_.store(to, bits, bitSize, invocation(lane));
}

void Subgroup::store(Pointer to, const Instr &value, uint32_t mask, unsigned lane,
                     uint64_t stride) {
  const Components components = read(&value, lane);
  for (unsigned i = 0; i < value.numComponents(); ++i)
    if (mask >> i & 1)
      storeScalar(Memory::advance(to, i, stride ? stride : bytesOf(value.bitSize())), components[i],
                  value.bitSize(), lane);
}

Components Subgroup::atomic(Pointer at, const IntrinsicInstr &instr, unsigned lane) {
  const unsigned bitSize = instr.bitSize(), last = instr.numSrcs() - 1;
  const Components old = load(at, instr, lane);
  Components value = read(instr.src(last), lane);
  if (instr.hasAttr(Attr::AtomicOp)) {
    AluOp op = combinerOf(instr.attr<AtomicOp>(Attr::AtomicOp));
    if (info(op).result.kind == Operand::Kind::Float && bitSize < 16)
      fail("there are no floats of ", bitSize, " bits for ", op);
    value = evaluate(op, bitSize, instr.numComponents(), {{value, old}}, machine_.floatControls);
  } else if (old != read(instr.src(last - 1), lane)) {
    return old;
  }
  for (unsigned i = 0; i < instr.numComponents(); ++i)
    storeScalar(Memory::advance(at, i, bytesOf(bitSize)), value[i], bitSize, lane);
  return old;
}

void Subgroup::copy(const DerefInstr *to, const DerefInstr *from, unsigned lane) {
  struct Part {
    const Type *type, *sourceType;
    Pointer to, from;
  };
  Layout &layout = machine_.layout;
  auto child = [&](const Part &part, uint32_t index) {
    return Part{part.type->child(index), part.sourceType->child(index),
                Memory::advance(part.to, 1, layout.offset(part.type, index)),
                Memory::advance(part.from, 1, layout.offset(part.sourceType, index))};
  };
  auto move = [&](Pointer destination, Pointer source, unsigned bitSize) {
    storeScalar(destination, machine_.load(source, bitSize, invocation(lane)), bitSize, lane);
  };
  auto visit = [&](const Part &part) {
    machine_.budget.step();
    if (part.type->isValue()) {
      for (unsigned i = 0; i < part.type->numComponents(); ++i)
        move(Memory::advance(part.to, i, layout.stride(part.type)),
             Memory::advance(part.from, i, layout.stride(part.sourceType)), part.type->bitSize());
    } else if (!part.type->isAggregate()) {
      auto size = static_cast<int64_t>(layout.size(part.type));
      machine_.budget.step(size);
      for (int64_t i = 0; i < size; ++i)
        move(Memory::advance(part.to, i), Memory::advance(part.from, i), 8);
    }
    return part.type->isAggregate();
  };
  walkParts(Part{to->type(), from->type(), target(to, lane), target(from, lane)}, child, visit);
}

bool Subgroup::runMemoryIntrinsic(const IntrinsicInstr &instr) {
  Memory &memory = machine_.memory;
  auto stride = [&] { return machine_.layout.stride(instr.deref()->type()); };
  auto place = [&](unsigned lane) { return target(instr.deref(), lane); };
  using enum Intrinsic;
  switch (instr.op()) {
  // A job gives an input one value for the whole fragment.
  case interp_deref_at_centroid:
  case interp_deref_at_sample:
  case interp_deref_at_offset:
  case load_deref:
  case deref_atomic_load:
    define(instr, [&](unsigned lane) { return load(place(lane), instr, lane, stride()); });
    break;
  case store_deref:
  case deref_atomic_store:
    forEachLane([&, mask = instr.op() == store_deref ? instr.attr(Attr::WriteMask) : UINT32_MAX](
                    unsigned lane) { store(place(lane), *instr.src(1), mask, lane, stride()); });
    break;
  case copy_deref:
    forEachLane([&](unsigned lane) { copy(instr.deref(0), instr.deref(1), lane); });
    break;
  case deref_atomic:
  case deref_atomic_swap:
    define(instr, [&](unsigned lane) { return atomic(place(lane), instr, lane); });
    break;
  case deref_buffer_array_length:
    define(instr, [&](unsigned lane) {
      return Components{memory.bytesAfter(place(lane)) / std::max<uint64_t>(stride(), 1) &
                        llvm::maxUIntN(instr.bitSize())};
    });
    break;
  case ptr_diff:
    define(instr, [&](unsigned lane) {
      uint64_t size = instr.attr(Attr::Stride);
      size = size ? size : machine_.layout.size(instr.deref()->type());
      Components bytes{scalar(instr.src(0), lane) - scalar(instr.src(1), lane)};
      return evaluate(AluOp::idiv, kPointerBits, 1, {{bytes, {size}}});
    });
    break;
  case raw_access_chain:
    define(instr, [&](unsigned lane) {
      return Components{rawAccessChain(memory, instr, place(lane), scalar(instr.src(1), lane),
                                       scalar(instr.src(2), lane))};
    });
    break;
  case load_buffer_pointer:
    define(instr, [&](unsigned lane) { return load(place(lane), instr, lane); });
    break;
  default: return false;
  }
  return true;
}

} // namespace spirnir::interpret
