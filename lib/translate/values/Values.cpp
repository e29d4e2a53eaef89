#include "translate/values/Values.h"
#include "ir/OpTraits.h"
#include "translate/values/Derefs.h"
#include "translate/values/MatrixLengths.h"

namespace spirnir::translator {
namespace {

using Kind = SpvType::Kind;

std::string describeShape(Shape shape) {
  constexpr const char *kNumbers[] = {"",      "odd-sized integer",    "boolean", "integer",
                                      "float", "bfloat16 or FP8 float"};
  std::string size = shape.bitSize > 1 ? concat(shape.bitSize, "-bit ") : "";
  std::string number = size + kNumbers[static_cast<size_t>(shape.number)];
  if (shape.components == 0)
    return concat("a scalar or vector of ", number, "s");
  return shape.components == 1 ? concat("one ", number)
                               : concat("a vector of ", shape.components, " ", number, "s");
}

} // namespace

Values::Values(Context &ctx)
    : regions(ctx.scratch), result(ctx), ctx_(ctx), types_(ctx.types),
      table_(ctx.makeTable<Value>(ctx.module.bound())),
      expansionBudget_(ctx.options.limits.aggregateElements + uint64_t{ctx.module.numWords()} * 2) {
}

const Value &Values::outOfReach(const Value &value) {
  if (regions.useClosed(value.region))
    return value;
  auto id = static_cast<uint32_t>(&value - table_.data());
  if (value.type)
    fail(ctx_.describe(id), " belongs to another function");
  Instruction definition = ctx_.module.definition(id);
  if (dependsOnLength(ctx_, definition)) {
    if (regions.current() == Regions::kGlobal)
      fail(ctx_.describe(id),
           " depends on the length of a cooperative matrix, which only the driver knows");
    return computeFromLength(ctx_, definition);
  }
  if (!ctx_.module.isGlobalVariable(definition) || regions.current() == Regions::kGlobal)
    fail(ctx_.describe(id), " (", spv::name(definition.op()),
         ") is not a value, or its definition does not dominate this use");
  ctx_.variables.declareGlobal(id, /*listed=*/false);
  return value;
}

void Values::failShape(uint32_t id, Shape wanted) {
  if (wanted.number == Number::None)
    fail("the result of this instruction must be a scalar or a vector");
  fail(ctx_.describe(id), " must be ", describeShape(wanted));
}

Instr *Values::uint32(Instruction inst, uint32_t operand) {
  result.keepOperandsPrecise();
  return ctx_.builder.convert(integer(inst, operand), ScalarKind::Uint, ScalarKind::Uint, 32);
}

void Values::requireMatch(uint32_t id, const SpvType &actual, const SpvType &wanted) {
  if (!types_.match(actual, wanted))
    fail(ctx_.describe(id), " must be of type ", ctx_.describe(wanted.id));
}

void Values::failNotConstant(uint32_t id) const {
  fail(ctx_.describe(id), " must be an integer constant that has been declared by now");
}

void Values::define(Instruction inst, Instr *value, Flags<Access> access) {
  const SpvType &type = types_.result(inst);
  if (type.shape.number == Number::None || !type.shape.fits(value))
    return defineAdapted(inst, value, access);
  defineAs(inst, type, value, access);
}

void Values::define(Instruction inst, Part part, Flags<Access> access) {
  if (part.isInstr())
    return define(inst, part.instr(), access);
  table_.ofResult(inst.result()).set(part, types_.result(inst), regions.current(), access);
}

void Values::defineAdapted(Instruction inst, Instr *value, Flags<Access> access) {
  const SpvType &type = types_.result(inst);
  table_[inst[1]].set(adapt(value, type), type, regions.current(), access);
}

Instr *Values::castTo(Instr *pointer, const SpvType &type) {
  Mode mode = types_.modeOf(type);
  // An address that arithmetic made has no qualifiers to bring along.
  if (!isa<AluInstr>(pointer) || has(pointer, AluTrait::Copy | AluTrait::Select))
    ctx_.qualifiers.noteCast(mode);
  return ctx_.builder.derefCast(pointer, mode, types_.pointee(type));
}

Instr *Values::adapt(Instr *value, const SpvType &type) {
  if (!type.isLeaf() || !type.shape.fits(value))
    fail("the result type ", ctx_.describe(type.id), " does not fit the result, which has ",
         counted(value->numComponents(), "component"), " of ", counted(value->bitSize(), "bit"));
  if (type.shape.number == Number::None && !isa<DerefInstr>(value))
    value = castTo(value, type);
  return result.flags().empty() ? value : result.qualify(value);
}

void Values::failExpansion() const {
  failLimit("taking arrays and structs apart", "aggregate-elements",
            ctx_.options.limits.aggregateElements);
}

Instr *Values::leaf(Part part, const SpvType &type) {
  if (type.shape.number == Number::None)
    return anyLeaf(part, type);
  if (part.isInstr())
    return type.shape.fits(part.instr()) ? part.instr() : anyLeaf(part, type);
  auto *constant = part.as<ConstantNode>();
  if (!constant || constant->bitSize != type.shape.bitSize ||
      constant->numComponents != type.shape.components)
    return anyLeaf(part, type);
  return ctx_.prologue.constant(*constant);
}

// A constant that is a whole value was checked against its type when it was defined.
Instr *Values::leafOfNode(const Value &value) {
  auto *constant = value.part.as<ConstantNode>();
  if (!constant)
    return anyLeaf(value.part, *value.type);
  assert(constant->bitSize == value.type->shape.bitSize &&
         constant->numComponents == value.type->shape.components && "the constant does not fit");
  return ctx_.prologue.constant(*constant);
}

/// As leaf(), for all but a number that fits.
Instr *Values::anyLeaf(Part part, const SpvType &type) {
  Instr *value = part.isInstr() ? part.instr() : materialize(part, type);
  if (!type.isLeaf() || !type.shape.fits(value))
    fail("a value does not fit its type ", ctx_.describe(type.id));
  if (type.shape.number == Number::None && !isa<DerefInstr>(value))
    value = castTo(value, type);
  return value;
}

Instr *Values::materialize(Part part, const SpvType &type) {
  if (!type.isLeaf())
    fail("a value of type ", ctx_.describe(type.id), " cannot be used here");
  if (type.is(Kind::Stored))
    return materializeStored(part, type);
  switch (part.node()->kind) {
  case Node::Kind::Null: return ctx_.prologue.zero(type.shape.bitSize, type.shape.components);
  case Node::Kind::Undef: return ctx_.prologue.undef(type.shape.bitSize, type.shape.components);
  case Node::Kind::Variable: return ctx_.prologue.derefOf(*part.as<VariableNode>());
  case Node::Kind::Pointer: return toDeref(ctx_, part.as<PointerNode>()->pointer);
  case Node::Kind::TexelPointer: fail("a texel pointer can be used only by an atomic instruction");
  case Node::Kind::SampledImage:
    fail("the result of OpSampledImage can be used only by an image instruction");
  default: fail("a value does not fit its type ", ctx_.describe(type.id));
  }
}

/// A constant cooperative matrix is a splat of one scalar.
Instr *Values::materializeStored(Part part, const SpvType &type) {
  DerefInstr *storage = ctx_.prologue.local(type.simple(), "");
  if (part.is(Node::Kind::Undef))
    return storage;
  if (!type.simple()->is(TypeKind::CooperativeMatrix) || !type.element)
    fail("a value of type ", ctx_.describe(type.id), " cannot be a constant");
  ctx_.builder.intrinsic(Intrinsic::cmat_construct,
                         {storage, leaf(part.element(0), *type.element)});
  return storage;
}

} // namespace spirnir::translator
