// lower_system_values: each load of a system value becomes the intrinsic for its built-in.
// Barycentric coordinates anywhere but at the pixel's centre are interpolated like an input.
#include "ir/BuiltIns.h"
#include "ir/OpenGl.h"
#include "passes/lower/LowerPasses.h"
#include "passes/lower/Rewrite.h"

namespace spirnir {
namespace {

/// Null when the variable has a shape that the intrinsic cannot give.
const SystemValue *systemValueOf(const Variable *variable) {
  const SystemValue *value = findSystemValue(variable->io().builtIn);
  const Type *type = variable->type();
  if (!value || type->is(TypeKind::Struct))
    return nullptr;
  bool indexed = info(value->op).numSrcs == 1;
  return (indexed && type->isAggregate() ? type->element() : type)->isValue() ? value : nullptr;
}

/// Of a whole scalar or vector.
IntrinsicInstr *buildLoad(Builder &builder, const IntrinsicInstr *load, const DerefInstr *deref) {
  const Variable *variable = deref->rootVariable();
  const InterfaceInfo &io = variable->io();
  unsigned bitSize = load->bitSize(), count = deref->type()->numComponents();
  bool perspective = io.builtIn == BuiltIn::BaryCoordKHR;
  if (has(io.builtIn, BuiltInTrait::Interpolated) &&
      (load->op() != Intrinsic::load_deref || io.flags.has(IoFlag::Centroid | IoFlag::Sample))) {
    Instr *weights =
        buildWeights(builder, load, io.flags,
                     perspective ? Interpolation::Smooth : Interpolation::NoPerspective);
    IntrinsicInstr *value = builder.intrinsic(Intrinsic::load_interpolated_input,
                                              {weights, builder.immInt(0)}, {}, bitSize, count);
    value->setAttr(Attr::Range, 1);
    value->setAttr(Attr::TexelKind, AttrValue(ScalarKind::Float).word);
    value->setAttr(Attr::BuiltIn, AttrValue(io.builtIn).word);
    value->setAttr(Attr::IoFlags, io.flags.bits());
    return value;
  }
  // NIR's load_helper_invocation is the state at the start, and a volatile load must see a
  // demotion.
  if (io.builtIn == BuiltIn::HelperInvocation && bitSize == 1 && count == 1 &&
      (load->access() | variable->access()).has(Access::Volatile))
    return builder.intrinsic(Intrinsic::is_helper_invocation, {});
  Intrinsic op = systemValueOf(variable)->op;
  Instr *element = nullptr;
  if (info(op).numSrcs == 1)
    element = deref->parent() ? arrayIndexAs(builder, deref) : builder.immInt(0);
  return builder.intrinsic(op, {&element, info(op).numSrcs}, {}, bitSize, count);
}

void lowerLoad(Builder &builder, IntrinsicInstr *load) {
  const DerefInstr *deref = load->deref();
  bool isComponent = deref->parent() && deref->parent()->type()->is(TypeKind::Vector);
  IntrinsicInstr *value = buildLoad(builder, load, isComponent ? deref->parent() : deref);
  inherit(value, load);
  if (value->op() == Intrinsic::load_first_vertex && isForOpenGl(builder.shader()) &&
      load->bitSize() == 32 && !isComponent) {
    Instr *isIndexed = builder.intrinsic(Intrinsic::load_is_indexed_draw, {});
    return replaceInstr(load, builder.iand(value, isIndexed));
  }
  replaceInstr(load, isComponent ? builder.extractComponent(value, deref->arrayIndex()) : value);
}

bool lowerFunction(Function &function, const VariableAccesses &accesses, Arena &scratch) {
  InstrTable<bool> lowered(function, scratch);
  auto startsChain = [&](const DerefInstr *deref) {
    return deref->derefKind() == DerefKind::Var && deref->mode() == Mode::SystemValue &&
           !accesses.escapes(deref->variable()) && systemValueOf(deref->variable());
  };
  rewriteInstrs(function, [&](Builder &builder, Instr *instr) {
    bool inChain = instr->numSrcs() && lowered.find(instr->src(0));
    if (auto *deref = dyn_cast<DerefInstr>(instr); deref && (inChain || startsChain(deref)))
      lowered.add(deref, true);
    else if (inChain)
      lowerLoad(builder, cast<IntrinsicInstr>(instr));
    return false;
  });
  return lowered.eraseUnused();
}

} // namespace

bool lowerSystemValues(Shader &shader) {
  bool progress = lowerVarCopies(shader);
  Scratch<> scratch(shader.limits().memoryBytes);
  VariableAccesses accesses(shader, Mode::SystemValue, scratch, isLoadOrInterpolation);
  progress |= lowerFunctions(
      shader, [&](Function &function) { return lowerFunction(function, accesses, scratch); });
  return progress;
}

} // namespace spirnir
