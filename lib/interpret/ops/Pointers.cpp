// The intrinsics that reach memory through derefs.
#include "interpret/ops/Ops.h"
#include "ir/Descriptors.h"
#include "ir/Walks.h"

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
                           std::min<uint64_t>(memory.locate(selected).offset, kNone));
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

void copyObject(Wave &wave, const DerefInstr *to, const DerefInstr *from, LaneMask lanes) {
  struct Part {
    const Type *type, *sourceType;
    Pointer to, from;
  };
  Machine &machine = wave.machine();
  Layout &layout = machine.layoutOf(to->mode()), &sourceLayout = machine.layoutOf(from->mode());
  auto move = [&](Pointer destination, Pointer source, unsigned bitSize) {
    wave.load(source, machine.program.spare(bitSize), lanes);
    wave.store(destination, machine.program.spare(bitSize), lanes);
  };
  auto enter = [&](const Part &part) {
    machine.budget.step(Lanes{lanes}.count());
    if (part.type->isAggregate())
      return part.type->length();
    if (part.type->isValue()) {
      for (unsigned i = 0; i < part.type->numComponents(); ++i)
        move(Memory::advance(part.to, i, layout.stride(part.type)),
             Memory::advance(part.from, i, sourceLayout.stride(part.sourceType)),
             part.type->bitSize());
    } else {
      auto size = static_cast<int64_t>(layout.size(part.type));
      machine.budget.step(size * Lanes{lanes}.count());
      for (int64_t i = 0; i < size; ++i)
        move(Memory::advance(part.to, i), Memory::advance(part.from, i), 8);
    }
    return kLeaf;
  };
  auto child = [&](const Part &part, uint32_t index) {
    return Part{part.type->child(index), part.sourceType->child(index),
                Memory::advance(part.to, 1, layout.offset(part.type, index)),
                Memory::advance(part.from, 1, sourceLayout.offset(part.sourceType, index))};
  };
  const unsigned lane = Lanes{lanes}.first();
  walkLeaves(Part{to->type(), from->type(), wave.target(to, lane), wave.target(from, lane)}, enter,
             child);
}

/// An input at an offset from the pixel's centre, or at a vertex.
Components readElsewhere(Wave &wave, const IntrinsicInstr &instr, unsigned lane) {
  const Pointer pointer = wave.target(instr.deref(), lane);
  const unsigned bitSize = instr.bitSize();
  Components value{};
  for (unsigned i = 0; i < instr.numComponents(); ++i) {
    const Pointer scalar = Memory::advance(pointer, i, bytesOf(bitSize));
    value[i] = wave.load(scalar, bitSize, lane);
    const Place place = wave.machine().memory.locate(scalar);
    if (place.region.kind != Region::Kind::Interface)
      continue;
    Varying varying = wave.varyingAt(place);
    const Components where = wave.read(instr.src(1), lane);
    if (instr.op() == Intrinsic::interp_deref_at_vertex) {
      const Cells cells = wave.machine().program.spare(bitSize);
      varying.port.vertex = where[0];
      wave.loadVarying({varying.port}, cells, laneBit(lane));
      value[i] = wave.get(cells, lane);
    } else if (varying.interpolation != Interpolation::Flat) {
      value[i] = wave.interpolate(varying.port, bitSize, lane,
                                  wave.weightsAt(lane, varying.interpolation, where));
    }
  }
  return value;
}

} // namespace

void selectBuffer(Wave &wave, const DerefInstr &deref) {
  Memory &memory = wave.machine().memory;
  wave.forEachGroup(deref.srcs(), [&](LaneMask lanes, unsigned lane) {
    const Pointer parent = wave.scalar(deref.src(0), lane);
    const int64_t index =
        llvm::SignExtend64(wave.scalar(deref.arrayIndex(), lane), deref.arrayIndex()->bitSize());
    // After lower_descriptors, a pointer to an array of descriptors is one to the first of them.
    wave.fill(wave.addressOf(&deref).base, lanes,
              memory.regionOf(parent).kind == Region::Kind::Descriptors
                  ? selectDescriptor(memory, parent, deref.type(), index)
                  : memory.laterDescriptor(parent, static_cast<uint32_t>(index) *
                                                       countDescriptors(deref.type())));
  });
}

std::optional<Components> atomicUpdate(Wave &wave, const IntrinsicInstr &instr, unsigned lane,
                                       const Components &old) {
  const unsigned bitSize = instr.bitSize(), last = instr.numSrcs() - 1;
  const Components value = wave.read(instr.src(last), lane);
  if (!instr.hasAttr(Attr::AtomicOp))
    return old == wave.read(instr.src(last - 1), lane) ? std::optional(value) : std::nullopt;
  const AluOp op = combinerOf(instr.attr<AtomicOp>(Attr::AtomicOp));
  if (info(op).result.kind == Operand::Kind::Float && bitSize < 16)
    fail("there are no floats of ", bitSize, " bits for ", op);
  return evaluate(op, bitSize, instr.numComponents(), {{value, old}}, wave.machine().floatControls);
}

Components runAtomic(Wave &wave, const IntrinsicInstr &instr, unsigned lane, Pointer at) {
  const unsigned bitSize = instr.bitSize();
  Components old{};
  for (unsigned i = 0; i < instr.numComponents(); ++i)
    old[i] = wave.load(Memory::advance(at, i, bytesOf(bitSize)), bitSize, lane);
  if (const std::optional<Components> value = atomicUpdate(wave, instr, lane, old))
    for (unsigned i = 0; i < instr.numComponents(); ++i)
      wave.store(Memory::advance(at, i, bytesOf(bitSize)), (*value)[i], bitSize, lane);
  return old;
}

bool runMemory(Wave &wave, const IntrinsicInstr &instr) {
  Memory &memory = wave.machine().memory;
  auto layout = [&]() -> Layout & { return wave.machine().layoutOf(instr.deref()->mode()); };
  auto place = [&](unsigned lane) { return wave.target(instr.deref(), lane); };
  using enum Intrinsic;
  switch (instr.op()) {
  // A pixel has one sample, at its centre.
  case interp_deref_at_centroid:
  case interp_deref_at_sample:
  case load_deref:
  case deref_atomic_load:
  case load_buffer_pointer:
    wave.forEachGroup(instr.srcs().first(1), [&](LaneMask lanes, unsigned lane) {
      wave.loadValue(place(lane), instr, lanes, instr.deref()->type()->stride());
    });
    break;
  case interp_deref_at_offset:
  case interp_deref_at_vertex:
    wave.define(instr, [&](unsigned lane) { return readElsewhere(wave, instr, lane); });
    break;
  case store_deref:
  case deref_atomic_store: {
    const uint32_t mask = instr.op() == store_deref ? instr.attr(Attr::WriteMask) : UINT32_MAX;
    wave.forEachGroup(instr.srcs().first(1), [&](LaneMask lanes, unsigned lane) {
      wave.storeValue(place(lane), *instr.src(1), mask, lanes, instr.deref()->type()->stride());
    });
    break;
  }
  case copy_deref:
    wave.forEachGroup(instr.srcs(), [&](LaneMask lanes, unsigned) {
      copyObject(wave, instr.deref(0), instr.deref(1), lanes);
    });
    break;
  case deref_atomic:
  case deref_atomic_swap:
    wave.define(instr, [&](unsigned lane) { return runAtomic(wave, instr, lane, place(lane)); });
    break;
  case deref_buffer_array_length:
    wave.definePure(instr, [&](unsigned lane) {
      const uint64_t stride = std::max<uint64_t>(layout().stride(instr.deref()->type()), 1);
      return Components{memory.bytesAfter(place(lane)) / stride & llvm::maxUIntN(instr.bitSize())};
    });
    break;
  case ptr_diff:
    wave.definePure(instr, [&](unsigned lane) {
      uint64_t size = instr.attr(Attr::Stride);
      size = size ? size : layout().size(instr.deref()->type());
      Components bytes{wave.scalar(instr.src(0), lane) - wave.scalar(instr.src(1), lane)};
      return evaluate(AluOp::idiv, kPointerBits, 1, {{bytes, {size}}});
    });
    break;
  case addr_mode_is:
    wave.definePure(instr, [&](unsigned lane) {
      const Region::Kind kind = memory.regionOf(wave.scalar(instr.src(0), lane)).kind;
      const Mode mode = kind == Region::Kind::Shared    ? Mode::Shared
                        : kind == Region::Kind::Private ? Mode::FunctionTemp
                                                        : Mode::Global;
      return Components{mode == instr.attr<Mode>(Attr::Mode)};
    });
    break;
  case raw_access_chain:
    wave.definePure(instr, [&](unsigned lane) {
      return Components{rawAccessChain(memory, instr, place(lane), wave.scalar(instr.src(1), lane),
                                       wave.scalar(instr.src(2), lane))};
    });
    break;
  default: return false;
  }
  return true;
}

} // namespace spirnir::interpret
