// Atomics and barriers. Vulkan forbids scopes and semantics that mean nothing, so those are
// dropped.
#include "emit/ops/Instructions.h"
#include "support/Failure.h"

namespace spirnir::emit {
namespace {

namespace bit = spv::MemorySemantics;

/// The ordering that an instruction asks for.
struct Ordering {
  Scope scope;
  Flags<Semantics> semantics;
  Flags<MemoryClass> classes;

  explicit Ordering(const IntrinsicInstr &instr)
      : scope(std::max(instr.attr<Scope>(Attr::MemoryScope), Scope::Invocation)),
        semantics(instr.flagsAttr<Semantics>(Attr::MemorySemantics)),
        classes(instr.flagsAttr<MemoryClass>(Attr::MemoryModes)) {}

  /// SPIR-V's mask, less the directions that the instruction does not have.
  uint32_t mask(bool vulkanModel, Flags<Semantics> without = {}) const {
    uint32_t storage = (classes.has(MemoryClass::Buffer) ? bit::UniformMemory : 0) |
                       (classes.has(MemoryClass::Shared) ? bit::WorkgroupMemory : 0) |
                       (classes.has(MemoryClass::Image) ? bit::ImageMemory : 0) |
                       (classes.has(MemoryClass::AtomicCounter) ? bit::AtomicCounterMemory : 0) |
                       (classes.has(MemoryClass::Output) && vulkanModel ? bit::OutputMemory : 0);
    Flags<Semantics> kept = semantics.without(without);
    if (!vulkanModel)
      kept = kept & (Semantics::Acquire | Semantics::Release);
    uint32_t result = kept.has(Semantics::Volatile) ? bit::Volatile : 0;
    bool acquires = kept.has(Semantics::Acquire), releases = kept.has(Semantics::Release);
    if (!storage || scope == Scope::Invocation || (!acquires && !releases))
      return result;
    result |= storage | (!releases ? bit::Acquire : !acquires ? bit::Release : bit::AcquireRelease);
    return result | (releases && kept.has(Semantics::MakeAvailable) ? bit::MakeAvailable : 0) |
           (acquires && kept.has(Semantics::MakeVisible) ? bit::MakeVisible : 0);
  }
};

/// Tessellation control has no Workgroup memory scope in the GLSL450 model, so it takes the next
/// (VUID-StandaloneSpirv-ExecutionModel-07320).
Value memoryScopeOf(Body &body, Scope scope) {
  bool isLacking = scope == Scope::Workgroup && body.context.shader.stage() == Stage::TessCtrl &&
                   !body.module.hasVulkanMemoryModel();
  return scopeOf(body, isLacking ? Scope::Device : scope);
}

void writeBarrier(Body &body, const IntrinsicInstr &instr) {
  Ordering ordering(instr);
  uint32_t mask = ordering.mask(body.module.hasVulkanMemoryModel(), Semantics::Volatile);
  auto waits = instr.attr<Scope>(Attr::ExecutionScope);
  if (waits > Scope::Invocation && waits != Scope::Subgroup && waits != Scope::Workgroup)
    fail("SPIR-V for Vulkan has no barrier that waits for a ", waits);
  if (waits > Scope::Invocation)
    body.effect(Op::ControlBarrier,
                {scopeOf(body, waits),
                 memoryScopeOf(body, mask ? ordering.scope : Scope::Invocation), body.uint(mask)});
  else if (mask)
    body.effect(Op::MemoryBarrier, {memoryScopeOf(body, ordering.scope), body.uint(mask)});
}

Op atomicOpcode(AtomicOp op) {
  switch (op) {
#define SPIRNIR_ATOMIC(atomic, opcode)                                                             \
  case AtomicOp::atomic: return Op::opcode;
#include "spirv/Opcodes.def"
  }
  return Op::Nop;
}

void requireAtomic(Capabilities &capabilities, Op op, ValueType type) {
  using enum Capability;
  bool adds = op == Op::AtomicFAddEXT;
  bool computesFloat = adds || op == Op::AtomicFMinEXT || op == Op::AtomicFMaxEXT;
  bool moves = op == Op::AtomicLoad || op == Op::AtomicStore || op == Op::AtomicExchange;
  bool isFloat = type.kind == Kind::Float, isHalfVector = isFloat && type.bitSize == 16;
  bool fits = isFloat ? computesFloat || moves
                      : isInteger(type.kind) && type.bitSize >= 32 && !computesFloat;
  if (!fits || (type.components > 1 && !isHalfVector))
    fail("SPIR-V for Vulkan has no ", spv::name(op), " on memory of this type");

  static constexpr Capability kAdd[] = {AtomicFloat16AddEXT, AtomicFloat32AddEXT,
                                        AtomicFloat64AddEXT};
  static constexpr Capability kMinMax[] = {AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT,
                                           AtomicFloat64MinMaxEXT};
  if (type.components > 1)
    capabilities.require(AtomicFloat16VectorNV);
  else if (computesFloat)
    capabilities.require((adds ? kAdd : kMinMax)[type.bitSize / 32]);
  else if (!isFloat && type.bitSize == 64)
    capabilities.require(Int64Atomics);
  if (adds)
    capabilities.requireExtension("SPV_EXT_shader_atomic_float_add");
}

/// Without an extension, an atomic counter can only be read, and stepped by one.
Op counterOpcode(Body &body, const IntrinsicInstr &instr, Op op) {
  const auto *step = op == Op::AtomicIAdd ? dyn_cast<LoadConstInstr>(instr.src(1)) : nullptr;
  if (step && (step->signedValue() == 1 || step->signedValue() == -1))
    return step->value() == 1 ? Op::AtomicIIncrement : Op::AtomicIDecrement;
  if (op != Op::AtomicLoad)
    body.capabilities.require(Capability::AtomicStorageOps);
  return op;
}

/// The values to combine are the intrinsic's last sources.
Value writeAtomic(Body &body, const IntrinsicInstr &instr, Op op, unsigned numValues) {
  const Type *target = instr.deref()->type();
  bool onImage = target->hasImageInfo();
  ValueType type = body.types.loaded(onImage ? target->element() : target);
  const Instr *value = instr.hasResult() ? &instr : instr.srcs().back().value();
  if (value->bitSize() != type.bitSize || value->numComponents() != type.components)
    fail(instr.op(), " needs a value of the image's type");
  requireAtomic(body.capabilities, op, type);
  if (instr.deref()->mode() == Mode::AtomicCounter)
    op = counterOpcode(body, instr, op);
  if (op == Op::AtomicIIncrement || op == Op::AtomicIDecrement)
    numValues = 0;

  Ordering ordering(instr);
  // An atomic orders its own kind of memory without saying so.
  if (ordering.classes.empty())
    ordering.classes = onImage                                        ? MemoryClass::Image
                       : instr.deref()->mode() == Mode::AtomicCounter ? MemoryClass::AtomicCounter
                       : instr.deref()->mode() == Mode::Shared        ? MemoryClass::Shared
                                                                      : MemoryClass::Buffer;
  if (instr.access().has(Access::Volatile))
    ordering.semantics |= Semantics::Volatile;
  auto semantics = [&](Flags<Semantics> without) {
    return body.uint(ordering.mask(body.module.hasVulkanMemoryModel(), without));
  };
  Args args{onImage ? texelPointer(body, instr)
                    : pointerForAccess(body, *instr.deref(), instr.access()),
            memoryScopeOf(body, ordering.scope),
            semantics(op == Op::AtomicLoad    ? Semantics::Release
                      : op == Op::AtomicStore ? Semantics::Acquire
                                              : Flags<Semantics>())};
  if (op == Op::AtomicCompareExchange)
    args.push_back(semantics(Semantics::Release));
  // SPIR-V has the new value before the comparator.
  for (unsigned i = 1; i <= numValues; ++i)
    args.push_back(body.src(instr, instr.numSrcs() - i));
  if (instr.hasResult())
    return body.op(op, type, args);
  body.effect(op, args);
  return {};
}

} // namespace

Value scopeOf(Body &body, Scope scope) {
  using enum spv::Scope;
  static constexpr spv::Scope kByScope[] = {Invocation, Invocation,  Subgroup, ShaderCallKHR,
                                            Workgroup,  QueueFamily, Device};
  spv::Scope result = kByScope[static_cast<size_t>(scope)];
  if (!body.module.hasVulkanMemoryModel() && result == QueueFamily)
    result = Device;
  else if (body.module.hasVulkanMemoryModel() && result == Device)
    body.capabilities.require(Capability::VulkanMemoryModelDeviceScope);
  return body.uint(static_cast<uint32_t>(result));
}

Written writeSynchronization(Body &body, const IntrinsicInstr &instr) {
  using enum Intrinsic;
  switch (instr.op()) {
  case barrier: writeBarrier(body, instr); return Value();
  case deref_atomic:
  case image_deref_atomic:
    return writeAtomic(body, instr, atomicOpcode(instr.attr<AtomicOp>(Attr::AtomicOp)), 1);
  case deref_atomic_swap:
  case image_deref_atomic_swap: return writeAtomic(body, instr, Op::AtomicCompareExchange, 2);
  case deref_atomic_load:
  case image_deref_atomic_load: return writeAtomic(body, instr, Op::AtomicLoad, 0);
  case deref_atomic_store:
  case image_deref_atomic_store: return writeAtomic(body, instr, Op::AtomicStore, 1);
  default: return std::nullopt;
  }
}

} // namespace spirnir::emit
