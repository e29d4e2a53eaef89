#include "emit/body/Inference.h"
#include "ir/Closures.h"

namespace spirnir::emit {
namespace {

/// These are written anew, in the type wanted, for each use.
bool isTypeless(const Instr &value) {
  return isa<LoadConstInstr>(&value) || isa<UndefInstr>(&value);
}

} // namespace

Inference::Inference(const Context &context)
    : context_(context), firstNodes_(context.shader.numFunctions()) {
  for (const Function *function : context.shader.functions()) {
    auto first = firstNodes_[function->index()] = static_cast<uint32_t>(classes_.size());
    for (uint32_t i = 0; i < function->numInstrIndices() + function->params().size(); ++i)
      classes_.push_back({first + i, {}, {}});
  }
  for (const Function *function : context.shader.functions())
    for (const Block *block : function->blocks())
      for (const Instr *instr : block->instrs())
        visit(*function, *instr);
}

uint32_t Inference::nodeOf(const Function &function, const Instr &instr) const {
  if (isIntrinsic(&instr, Intrinsic::load_param))
    return nodeOfParam(function, cast<IntrinsicInstr>(&instr)->attr(Attr::ParamIndex));
  return firstNodes_[function.index()] + instr.index();
}

uint32_t Inference::find(uint32_t node) {
  while (classes_[node].parent != node)
    node = classes_[node].parent = classes_[classes_[node].parent].parent;
  return node;
}

void Inference::join(uint32_t first, uint32_t second) {
  Class &kept = classes_[find(first)], &merged = classes_[find(second)];
  if (kept.pointer == kNone || merged.defined.has(Kind::Pointer))
    kept.pointer = merged.pointer;
  kept.defined |= merged.defined;
  kept.wanted |= merged.wanted;
  merged.parent = kept.parent;
}

void Inference::vote(uint32_t node, ValueType type, Flags<Kind> Class::*side) {
  if (type.kind == Kind::Any)
    return;
  Class &voted = classes_[find(node)];
  if (type.isLogicalPointer() && !voted.defined.has(Kind::Pointer)) {
    voted.pointer = static_cast<uint32_t>(pointers_.size());
    pointers_.push_back(type);
  }
  // A physical pointer travels as its address.
  if (type.isPointer() && !type.isLogicalPointer())
    type = Kind::Integer;
  voted.*side |= type.kind;
  if (isInteger(type.kind))
    voted.*side |= Kind::Integer;
}

void Inference::flowInto(uint32_t node, const Function &function, const Instr &value) {
  ValueType type = definedType(context_, value);
  if (isOpen(type.kind))
    join(nodeOf(function, value), node);
  else
    vote(node, type, &Class::defined);
}

void Inference::visit(const Function &function, const Instr &instr) {
  uint32_t node = nodeOf(function, instr);
  if (instr.hasResult() && !isTypeless(instr))
    vote(node, definedType(context_, instr), &Class::defined);
  const auto *call = dyn_cast<CallInstr>(&instr);
  for (const Use &use : instr.srcs()) {
    const Instr &value = *use.value();
    if (isTypeless(value) || (call && boundElement(use)))
      continue;
    if (call)
      flowInto(nodeOfParam(*call->callee(), parameterOf(use)), function, value);
    else if (passesThrough(use))
      flowInto(node, function, value);
    else if (!isa<DerefInstr>(&value))
      vote(nodeOf(function, value), wantedType(context_, use), &Class::wanted);
  }
}

bool Inference::canCompute(Kind kind, unsigned bitSize) const {
  if (bitSize == 64)
    return context_.capabilities.permits(kind == Kind::Float ? Capability::Float64
                                                             : Capability::Int64);
  return !context_.types.isStorageOnly(
      ValueType(kind == Kind::Integer ? Kind::Uint : kind, bitSize));
}

ValueType Inference::settle(ValueType type) const {
  if (type.bitSize == 1)
    return type.as(Kind::Bool);
  if (type.kind == Kind::Any && !canCompute(Kind::Uint, type.bitSize)) {
    const Capabilities &capabilities = context_.capabilities;
    if (type.bitSize == 64 && type.components == 1)
      return type.as(Kind::Halves);
    if (type.bitSize > 8 && canCompute(Kind::Float, type.bitSize))
      return type.as(Kind::Float);
    if (type.bitSize == 16 && capabilities.declared(Capability::BFloat16TypeKHR))
      return type.as(Kind::BFloat);
    if (type.bitSize == 8 && capabilities.declared(Capability::Float8EXT))
      return type.as(Kind::FloatE4M3);
  }
  return isOpen(type.kind) ? type.as(Kind::Uint) : type;
}

ValueType Inference::elect(uint32_t node, ValueType shape) {
  const Class &votes = classes_[find(node)];
  if (votes.pointer != kNone && shape.bitSize == kPointerBits && shape.components == 1) {
    const ValueType &pointer = pointers_[votes.pointer];
    return context_.types.variablePointer(pointer.mode, pointer.pointee);
  }
  // Integers go first, since a float may lose its bits on the way where denormals are flushed.
  static constexpr Kind kFamilies[] = {Kind::Integer, Kind::Float, Kind::BFloat, Kind::FloatE4M3,
                                       Kind::FloatE5M2};
  Flags<Kind> all = votes.defined | votes.wanted;
  auto integer = [&] {
    Flags<Kind> signs = votes.wanted.has(Flags(Kind::Int) | Kind::Uint) ? votes.wanted : all;
    return shape.as(signs.has(Kind::Int) && !signs.has(Kind::Uint) ? Kind::Int : Kind::Uint);
  };
  auto exists = [&](Kind kind) {
    return kind == Kind::Integer || Type::get(static_cast<ScalarKind>(kind), shape.bitSize);
  };
  for (Flags<Kind> candidates : {votes.defined & votes.wanted, votes.defined, votes.wanted})
    for (Kind kind : kFamilies)
      if (candidates.has(kind) && exists(kind) && canCompute(kind, shape.bitSize))
        return kind == Kind::Integer ? integer() : shape.as(kind);
  if (shape.isSmall() && all.has(Kind::Integer))
    return integer();
  return shape.bitSize == 16 && all.has(Kind::Float) ? shape.as(Kind::Float) : settle(shape);
}

ValueType Inference::typeOf(const Function &function, const Instr &instr) {
  ValueType defined = definedType(context_, instr);
  ValueType shape(defined.kind, instr.bitSize(), instr.numComponents());
  if (!isOpen(defined.kind))
    return defined.isPointer() ? defined : shape;
  ValueType elected = elect(nodeOf(function, instr), shape.as(Kind::Any));
  return defined.kind == Kind::Integer && !isInteger(elected.kind) ? shape.as(Kind::Uint) : elected;
}

ValueType Inference::typeOfParam(const Function &function, uint32_t index) {
  const Param &param = function.params()[index];
  if (param.pointee)
    return context_.types.variablePointer(param.mode, param.pointee);
  ValueType shape(Kind::Any, param.bitSize, param.numComponents);
  return param.bitSize == 1 ? settle(shape) : elect(nodeOfParam(function, index), shape);
}

} // namespace spirnir::emit
