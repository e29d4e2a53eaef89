#include "translate/values/Constants.h"
#include "translate/values/CompositeRules.h"
#include "translate/values/MatrixLengths.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace spirnir::translator {
namespace {

using Kind = SpvType::Kind;

/// The bits of a given value as a constant of the type; empty if it is no such value.
std::optional<uint64_t> convert(const Specialization &given, const Type &type) {
  using enum Specialization::Kind;
  unsigned bits = type.bitSize();
  uint64_t mask = UINT64_MAX >> (64 - bits);
  if (given.kind == Bytes) {
    uint64_t bytes =
        given.size < 8 ? given.bits & ((uint64_t{1} << given.size * 8) - 1) : given.bits;
    if (bits == 1)
      return given.size > 0 && given.size <= 8 ? std::optional<uint64_t>(bytes != 0) : std::nullopt;
    return given.size == bits / 8 ? std::optional(bytes) : std::nullopt;
  }
  auto integer = static_cast<int64_t>(given.bits);
  if (type.scalarKind() >= ScalarKind::Float) {
    double real = given.kind == Real     ? std::bit_cast<double>(given.bits)
                  : given.kind == Signed ? static_cast<double>(integer)
                                         : static_cast<double>(given.bits);
    return encodeFloat(real, bits, type.scalarKind());
  }
  bool negative = given.kind == Signed && integer < 0;
  bool fits = negative ? bits > 1 && integer >> (bits - 1) == -1 : given.bits <= mask;
  return given.kind != Real && fits ? std::optional(given.bits & mask) : std::nullopt;
}

} // namespace

Constants::Constants(Context &ctx) : ctx_(ctx), declared_(ctx.scratch), byId_(ctx.scratch) {}

inline uint64_t Constants::literal(Instruction inst, const SpvType &type) const {
  if (!type.is(Kind::Scalar) || type.shape.number == Number::Bool ||
      inst.numOperands() != (type.shape.bitSize > 32 ? 4 : 3))
    fail("the literal does not fit the type ", ctx_.describe(type.id));
  return type.shape.oddWidth
             ? inst.number(2, type.shape.bitSize) & llvm::maxUIntN(type.shape.oddWidth)
             : inst.number(2, type.shape.bitSize);
}

inline ConstantNode *Constants::allocate(unsigned bitSize, unsigned count) {
  auto *node =
      new (ctx_.scratch.allocate(sizeof(ConstantNode) + count * sizeof(uint64_t))) ConstantNode;
  node->bitSize = static_cast<uint8_t>(bitSize);
  node->numComponents = static_cast<uint8_t>(count);
  node->offset = ctx_.builder.wordOffset();
  return node;
}

inline void Constants::define(Instruction inst, Part value, const SpvType &type) {
  uint32_t id = inst.result();
  ctx_.values.defineGlobal(id, value, type);
  if (ctx_.module.decorationsOfResult(id))
    readDecorations(inst);
}

void Constants::declareLiteral(Instruction inst) {
  const SpvType &type = ctx_.types.result(inst);
  uint64_t bits = literal(inst, type);
  ConstantNode *node = allocate(type.shape.bitSize, 1);
  node->components()[0] = bits;
  define(inst, node, type);
}

void Constants::declareComposite(Instruction inst) {
  const SpvType &type = ctx_.types.result(inst);
  define(inst, composite(inst, type), type);
}

void Constants::declare(Instruction inst) {
  const SpvType &type = ctx_.types.result(inst);
  if (!type.isLeaf() && !type.isTree())
    fail("there is no constant of type ", ctx_.describe(type.id));
  if (!dependsOnLength(ctx_, inst))
    define(inst, evaluate(inst, type), type);
}

Part Constants::evaluate(Instruction inst, const SpvType &type) {
  Op op = inst.op();
  switch (op) {
  case Op::Undef:
  case Op::PoisonKHR: return Part::undef();
  case Op::ConstantNull: return Part::null();
  case Op::ConstantTrue:
  case Op::ConstantFalse:
  case Op::SpecConstantTrue:
  case Op::SpecConstantFalse:
    if (type.shape.number != Number::Bool)
      fail("true and false must be booleans");
    return scalar(inst, type, op == Op::ConstantTrue || op == Op::SpecConstantTrue);
  case Op::SpecConstant: return scalar(inst, type, literal(inst, type));
  case Op::ConstantSizeOfEXT: return scalar(inst, type, sizeOfDescriptor(inst));
  case Op::ConstantCompositeReplicateEXT:
  case Op::SpecConstantCompositeReplicateEXT: return replicate(inst, type);
  case Op::ConstantDataKHR:
  case Op::SpecConstantDataKHR: return data(inst, type);
  case Op::SpecConstantOp: return operation(inst, type);
  default: fail(spv::name(op), " is not supported");
  }
}

Part Constants::make(const SpvType &type, const Components &components) {
  unsigned count = type.shape.components;
  ConstantNode *node = allocate(type.shape.bitSize, count);
  for (unsigned i = 0; i < count; ++i)
    node->components()[i] = components[i] & UINT64_MAX >> (64 - node->bitSize);
  return node;
}

Part Constants::scalar(Instruction inst, const SpvType &type, uint64_t bits) {
  if (!type.is(Kind::Scalar))
    fail("the type of this constant must be a scalar");
  if (inst.op() >= Op::SpecConstantTrue && inst.op() <= Op::SpecConstant)
    bits = specialize(inst, type, bits);
  return make(type, {bits});
}

Part Constants::composite(Instruction inst, const SpvType &type) {
  if (type.is(Kind::Stored))
    return replicate(inst, type);
  if ((!type.isTree() && !type.is(Kind::Vector)) || inst.numOperands() - 2 != type.length)
    fail("the constituents do not fit the type ", ctx_.describe(type.id));
  if (type.is(Kind::Vector)) {
    ConstantNode *vector = allocate(type.shape.bitSize, type.length);
    for (uint32_t i = 0; i < type.length; ++i) {
      auto *known = ctx_.values.ofType(inst, i + 2, *type.element).as<ConstantNode>();
      vector->components()[i] = known ? known->components()[0] : 0;
    }
    return vector;
  }
  std::span<Part> parts = ctx_.scratch.uninitialized<Part>(type.length);
  for (uint32_t i = 0; i < type.length; ++i)
    parts[i] = ctx_.values.ofType(inst, i + 2, type.child(i));
  return Part::tree(ctx_.scratch, parts);
}

Part Constants::replicate(Instruction inst, const SpvType &type) {
  Part element = replicatedElement(ctx_, inst, type);
  if (!type.is(Kind::Vector))
    return Part::splat(ctx_.scratch, element);
  Components components;
  components.fill(componentsOf(element)[0]);
  return make(type, components);
}

// The integers are packed tightly, the first lowest.
Part Constants::data(Instruction inst, const SpvType &type) {
  if (!type.is(Kind::Array) || !type.element->is(Kind::Scalar) ||
      type.element->shape.number != Number::Integer)
    fail("constant data must be an array of integers");
  unsigned bitSize = type.element->shape.bitSize;
  uint64_t numBytes = uint64_t{type.length} * bitSize / 8;
  const Decoration *specId = ctx_.module.findDecoration(inst[1], spv::Decoration::SpecId);
  const Specialization *given = specId && inst.op() == Op::SpecConstantDataKHR
                                    ? findSpecialization(specId->operand())
                                    : nullptr;
  if (given && (given->kind != Specialization::Kind::Bytes || given->size != numBytes ||
                numBytes > sizeof given->bits))
    fail("specialization constant ", given->id, " is ", numBytes,
         " bytes of data; give it as many bytes, of which there can be at most 8");
  if (!given && inst.numOperands() - 2 != (numBytes + 3) / 4)
    fail("the data does not fit the type ", ctx_.describe(type.id));

  std::span<Part> elements = ctx_.scratch.uninitialized<Part>(type.length);
  for (uint32_t i = 0, bit = 0; i < type.length; ++i, bit += bitSize)
    elements[i] = make(*type.element,
                       {given ? given->bits >> bit
                              : inst.number(2 + bit / 32, std::max(bitSize, 32U)) >> bit % 32});
  return Part::tree(ctx_.scratch, elements);
}

uint64_t Constants::sizeOfDescriptor(Instruction inst) const {
  const SpvType &type = ctx_.types[inst[2]];
  if (!type.is(Kind::Handle) || ctx_.types.result(inst).shape.number != Number::Integer)
    fail("OpConstantSizeOfEXT gives an integer for a descriptor type");
  if (type.simple()->is(TypeKind::Sampler))
    return ctx_.options.samplerDescriptorSize;
  return type.simple()->hasImageInfo() ? ctx_.options.imageDescriptorSize
                                       : ctx_.options.bufferDescriptorSize;
}

uint64_t Constants::specialize(Instruction inst, const SpvType &type, uint64_t defaultValue) {
  const Decoration *specId = ctx_.module.findDecoration(inst[1], spv::Decoration::SpecId);
  if (!specId)
    return defaultValue;
  uint64_t value = defaultValue;
  if (const Specialization *given = findSpecialization(specId->operand())) {
    std::optional<uint64_t> bits = convert(*given, *type.simple());
    if (!bits)
      fail("the value given for specialization constant ", given->id, " (", ctx_.describe(inst[1]),
           ") does not fit its type, ", type.simple()->scalarKind(), " of ", type.shape.bitSize,
           " bits");
    value = *bits;
  }
  declared_.push({ctx_.scratch.copy(ctx_.module.name(inst[1])), type.simple(), specId->operand(),
                  defaultValue, value});
  return value;
}

const Specialization *Constants::findSpecialization(uint32_t id) {
  if (byId_.empty()) {
    for (const Specialization &given : ctx_.options.specializations)
      byId_.push(&given);
    std::ranges::sort(byId_, {},
                      [](const Specialization *given) { return std::pair(given->id, given); });
  }
  const Specialization **after = std::ranges::upper_bound(byId_, id, {}, &Specialization::id);
  return after != byId_.begin() && after[-1]->id == id ? after[-1] : nullptr;
}

void Constants::readDecorations(Instruction inst) {
  checkDecorations(ctx_, inst[1], site::Constant);
  const Decoration *builtIn = ctx_.module.findDecoration(inst[1], spv::Decoration::BuiltIn);
  if (!builtIn)
    return;
  Shape shape = ctx_.types.result(inst).shape;
  if (static_cast<spv::BuiltIn>(builtIn->operand()) != spv::BuiltIn::WorkgroupSize ||
      shape != Shape{Number::Integer, 32, 3})
    fail("the only built-in constant is WorkgroupSize, a vector of three 32-bit integers");
  workgroupSize_ = inst[1];
}

Components Constants::components(uint32_t id, Number kind) {
  const Value &value = ctx_.values[id];
  if (value.type->shape.number != kind || kind == Number::None)
    fail(ctx_.describe(id), " is of the wrong type for this operation");
  return componentsOf(value.part);
}

} // namespace spirnir::translator
