// What the decorations of variables and members mean.
#include "translate/Context.h"

namespace spirnir::translator {
namespace {

BuiltIn builtInOf(const Decoration &decoration) {
  auto builtIn = static_cast<spv::BuiltIn>(decoration.operand());
  switch (builtIn) {
#define SPIRNIR_BUILT_IN(id, ...)                                                                  \
  case spv::BuiltIn::id: return BuiltIn::id;
#include "spirnir/BuiltIns.def"
  case spv::BuiltIn::HitTNV: return BuiltIn::RayTmaxKHR;
  default: failAt(decoration.inst, "the built-in ", spv::describe(builtIn), " is not supported");
  }
}

[[gnu::always_inline]] inline uint32_t operandUpTo(const Decoration &decoration, uint32_t largest) {
  if (decoration.operand() > largest)
    failAt(decoration.inst, spv::name(decoration.kind()), " must be at most ", largest, ", not ",
           decoration.operand());
  return decoration.operand();
}

/// Two different values would leave the meaning open.
template <class T> void setOnce(T &field, T value, const Decoration &decoration, T unset = T()) {
  if (field != unset && field != value)
    failAt(decoration.inst, spv::name(decoration.kind()), " is given as both ", value, " and ",
           field);
  field = value;
}

[[gnu::always_inline]] inline void setOnce(uint32_t &field, const Decoration &decoration) {
  setOnce(field, operandUpTo(decoration, kNone - 1), decoration, kNone);
}

} // namespace

bool Qualifiers::read(const Decoration &decoration) {
  using enum spv::Decoration;
  switch (decoration.kind()) {
  case RelaxedPrecision: relaxedPrecision = true; break;
  case Coherent: access |= Access::Coherent; break;
  case Volatile: access |= Access::Volatile; break;
  case Restrict: access |= Access::Restrict; break;
  case Aliased: access |= Access::Aliased; break;
  case NonWritable: access |= Access::NonWritable; break;
  case NonReadable: access |= Access::NonReadable; break;
  case BuiltIn: setOnce(io.builtIn, builtInOf(decoration), decoration); break;
  case Location: setOnce(io.location, decoration); break;
  case Offset: setOnce(io.xfbOffset, decoration); break;
  case XfbBuffer: setOnce(io.xfbBuffer, decoration); break;
  case XfbStride: setOnce(io.xfbStride, decoration); break;
  case Component:
    setOnce(io.component, static_cast<uint8_t>(operandUpTo(decoration, 3)), decoration);
    break;
  case Index: io.index = static_cast<uint8_t>(operandUpTo(decoration, 1)); break;
  case Stream: io.stream = static_cast<uint8_t>(operandUpTo(decoration, UINT8_MAX)); break;
  case Flat: io.interpolation = Interpolation::Flat; break;
  case NoPerspective:
    if (io.interpolation == Interpolation::Smooth)
      io.interpolation = Interpolation::NoPerspective;
    break;
  case ExplicitInterpAMD: io.interpolation = Interpolation::Explicit; break;
  case Centroid: io.flags |= IoFlag::Centroid; break;
  case Sample: io.flags |= IoFlag::Sample; break;
  case Patch: io.flags |= IoFlag::Patch; break;
  case Invariant: io.flags |= IoFlag::Invariant; break;
  case PerPrimitiveEXT: io.flags |= IoFlag::PerPrimitive; break;
  case PerVertexKHR: io.flags |= IoFlag::PerVertex; break;
  default: return false;
  }
  return true;
}

void requireHarmless(const Decoration &decoration) {
  using enum spv::Decoration;
  switch (decoration.kind()) {
  // Promises that an optimizer may ignore.
  case Uniform:
  case UniformId:
  case Alignment:
  case AlignmentId:
  case MaxByteOffset:
  case MaxByteOffsetId:
  case RestrictPointer:
  case AliasedPointer:
  // These mean something only on the result of an instruction.
  case NonUniform:
  case NoContraction:
  // For tools.
  case CounterBuffer:
  case UserSemantic:
  case UserTypeGOOGLE:
  case HitObjectShaderRecordBufferNV:
  case HitObjectShaderRecordBufferEXT: return;
  default:
    failAt(decoration.inst, "the decoration ", spv::describe(decoration.kind()),
           " is not supported on this target");
  }
}

VariableDecl::VariableDecl(Context &ctx, Instruction inst)
    : inst(inst), id(inst[1]), storage(inst.as<spv::StorageClass>(2)),
      pointer(&ctx.types.result(inst)), pointee(pointer->element) {
  bool untyped = inst.op() == Op::UntypedVariableKHR;
  if (!pointer->is(SpvType::Kind::Pointer) || pointer->storage != storage || (untyped && pointee))
    fail("the type of the variable ", ctx.describe(id), " must be a pointer of its storage class");
  if (untyped && inst.has(3))
    pointee = &ctx.types[inst[3]];
  else if (!untyped && !pointee) // A pointer to void counts as untyped.
    pointee = &ctx.types[ctx.module.definition(pointer->id)[2]];
  uint32_t last = untyped ? 4 : 3;
  initializer = inst.has(last) ? inst[last] : 0;

  for (const Decoration *at = ctx.module.decorations(id); at; at = at->next) {
    if (at->member != kNone)
      failAt(at->inst, "only a struct type has members");
    using enum spv::Decoration;
    uint32_t *number = at->kind() == Location               ? &io.location
                       : at->kind() == DescriptorSet        ? &set
                       : at->kind() == Binding              ? &binding
                       : at->kind() == InputAttachmentIndex ? &inputAttachmentIndex
                                                            : nullptr;
    if (number)
      setOnce(*number, *at);
    else if (!read(*at))
      requireHarmless(*at);
  }
  if (relaxedPrecision && pointee && pointee->withoutArrays().shape.number == Number::Bool)
    relaxedPrecision = false;
}

} // namespace spirnir::translator
