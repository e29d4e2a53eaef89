#include "ir/Evaluate.h"
#include "translate/memory/Pointers.h"

#include <algorithm>

namespace spirnir::translator {
namespace {

using Kind = SpvType::Kind;

/// These describe one result, and not the steps that lead to it.
constexpr Flags<InstrFlag> kResultOnly =
    InstrFlag::NonUniform | InstrFlag::NoSignedWrap | InstrFlag::NoUnsignedWrap;

Flags<InstrFlag> fastMathFlags(uint32_t mask) {
  namespace Bit = spv::FPFastMathMode;
  using enum InstrFlag;
  constexpr std::pair<uint32_t, InstrFlag> kFlags[] = {{Bit::NotNaN, NotNaN},
                                                       {Bit::NotInf, NotInf},
                                                       {Bit::NSZ, NoSignedZero},
                                                       {Bit::AllowRecip, AllowRecip},
                                                       {Bit::AllowContract, AllowContract},
                                                       {Bit::AllowReassoc, AllowReassoc},
                                                       {Bit::AllowTransform, AllowTransform}};
  Flags<InstrFlag> flags = FastMath;
  for (auto [bit, flag] : kFlags)
    if (mask & (bit | Bit::Fast))
      flags |= flag;
  return flags;
}

std::string describeShape(Shape shape) {
  constexpr const char *kNumbers[] = {"", "boolean", "integer", "float", "bfloat16 or FP8 float"};
  std::string size = shape.bitSize > 1 ? concat(shape.bitSize, "-bit ") : "";
  std::string number = size + kNumbers[static_cast<size_t>(shape.number)];
  if (shape.components == 0)
    return concat("a scalar or vector of ", number, "s");
  return shape.components == 1 ? concat("one ", number)
                               : concat("a vector of ", shape.components, " ", number, "s");
}

} // namespace

Values::Values(Context &ctx) // NOLINT(*-member-init): smallNumbers_ is written before it is read.
    : ctx_(ctx), types_(ctx.types), table_(ctx.scratch, ctx.module.bound()),
      isOpen_(ctx.scratch, 32),
      expansionBudget_(ctx.options.limits.aggregateElements + uint64_t{ctx.module.numWords()} * 2) {
  isOpen_.push(false);
  isOpen_.push(true);
}

const Value &Values::outOfReach(uint32_t id) {
  const Value &value = table_[id];
  if (value.region >= functionRegion_) {
    usedClosedRegion_ = true;
    return value;
  }
  if (value.type)
    fail(ctx_.describe(id), " belongs to another function");
  Instruction definition = ctx_.module.definition(id);
  if (!ctx_.module.isGlobalVariable(definition) || region_ == kGlobalRegion)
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
  return ctx_.builder.convert(integer(inst, operand), ScalarKind::Uint, ScalarKind::Uint, 32);
}

Part Values::ofType(Instruction inst, uint32_t operand, const SpvType &type) {
  const Value &value = (*this)[inst[operand]];
  if (value.type != &type && !types_.match(*value.type, type))
    fail(ctx_.describe(inst[operand]), " must be of type ", ctx_.describe(type.id));
  return value.part;
}

void Values::failNotConstant(uint32_t id) const {
  fail(ctx_.describe(id), " must be an integer constant that has been declared by now");
}

void Values::decorateResult(const Decoration *decorations) {
  Flags<InstrFlag> flags;
  for (const Decoration *at = decorations; at; at = at->next) {
    if (at->member != kNone)
      failAt(at->inst, "only a struct type has members");
    switch (at->kind()) {
    case spv::Decoration::RelaxedPrecision: flags |= InstrFlag::RelaxedPrecision; break;
    case spv::Decoration::NonUniform: flags |= InstrFlag::NonUniform; break;
    case spv::Decoration::NoContraction: flags |= InstrFlag::Exact; break;
    case spv::Decoration::NoSignedWrap: flags |= InstrFlag::NoSignedWrap; break;
    case spv::Decoration::NoUnsignedWrap: flags |= InstrFlag::NoUnsignedWrap; break;
    case spv::Decoration::FPFastMathMode: flags |= fastMathFlags(at->operand()); break;
    case spv::Decoration::FPRoundingMode:
    case spv::Decoration::SaturatedToLargestFloat8NormalConversionEXT:
      break; // Conversions read these.
    default:
      // Pointers read their access qualifiers themselves.
      if (!Qualifiers().read(*at))
        requireHarmless(*at);
    }
  }
  resultFlags_ = flags;
  ctx_.builder.setAluFlags(flags.without(kResultOnly));
}

void Values::clearResultDecorations() {
  resultFlags_ = {};
  ctx_.builder.setAluFlags({});
}

const Decoration *Values::resultDecoration(Instruction inst, spv::Decoration kind) const {
  for (const Decoration *at = ctx_.module.decorations(inst[1]); at; at = at->next)
    if (at->member == kNone && at->kind() == kind)
      return at;
  return nullptr;
}

void Values::define(Instruction inst, Instr *value, Flags<Access> access) {
  const SpvType &type = types_.result(inst);
  if (type.shape.number == Number::None || !type.shape.fits(value))
    return defineWithCare(inst, value, access);
  defineAs(inst, type, value, access);
}

void Values::define(Instruction inst, Part part, Flags<Access> access) {
  if (part.isInstr())
    return define(inst, part.instr(), access);
  table_[inst[1]].set(part, types_.result(inst), region_, access);
}

void Values::defineWithCare(Instruction inst, Instr *value, Flags<Access> access) {
  const SpvType &type = types_.result(inst);
  if (!type.isLeaf() || !type.shape.fits(value))
    fail("the result type ", ctx_.describe(inst[0]), " does not fit the result, which has ",
         counted(value->numComponents(), "component"), " of ", counted(value->bitSize(), "bit"));
  if (type.shape.number == Number::None && !isa<DerefInstr>(value))
    value = ctx_.builder.derefCast(value, types_.modeOf(type), types_.pointee(type));
  table_[inst[1]].set(resultFlags_.empty() ? value : qualify(value), type, region_, access);
}

/// Puts the result's decorations on its value, or on a copy if other results share that value.
Instr *Values::qualify(Instr *value) {
  auto *alu = dyn_cast<AluInstr>(value);
  auto *deref = dyn_cast<DerefInstr>(value);
  bool isNew = value->wordOffset() == ctx_.builder.wordOffset() && !isa<LoadConstInstr>(value) &&
               !isa<UndefInstr>(value) && !(deref && deref->derefKind() == DerefKind::Var);
  Flags<InstrFlag> flags = resultFlags_;
  if (!isNew || !(alu || isa<IntrinsicInstr>(value)))
    flags = flags & (InstrFlag::NonUniform | InstrFlag::RelaxedPrecision);
  // On a comparison, precision is that of the operands; other booleans and pointers have none.
  bool hasPrecision = value->bitSize() > 1 || (alu && isNew && alu->src(0)->bitSize() > 1);
  if (!hasPrecision || deref) {
    flags = flags.without(InstrFlag::RelaxedPrecision);
    if (isNew)
      value->setFlags(value->flags().without(InstrFlag::RelaxedPrecision));
  }
  if (flags.without(value->flags()).empty())
    return value;
  if (!isNew && deref)
    value = ctx_.builder.derefLike(deref, deref->numSrcs() > 0 ? deref->src(0) : nullptr,
                                   deref->numSrcs() > 1 ? deref->src(1) : nullptr);
  else if (!isNew)
    value = ctx_.builder.mov(value);
  value->setFlags(value->flags() | flags);
  return value;
}

void Values::failExpansion() const {
  failLimit("taking arrays and structs apart", "aggregate-elements",
            ctx_.options.limits.aggregateElements);
}

template <class Make>
[[gnu::always_inline]] inline auto *Values::inPrologue(uint32_t wordOffset, Make make) {
  Builder builder(*function_, prologue_.last ? Cursor::after(prologue_.last)
                                             : Cursor::atStart(function_->startBlock()));
  builder.setWordOffset(wordOffset);
  auto *instr = make(builder);
  prologue_.last = instr;
  return instr;
}

Instr *Values::imm(uint64_t value, unsigned bitSize) {
  return scalar(value, bitSize, ctx_.builder.wordOffset());
}

[[gnu::always_inline]] inline Instr *Values::scalar(uint64_t value, unsigned bitSize,
                                                    uint32_t wordOffset) {
  uint32_t bit = bitSize == 32 && value < kSmallNumbers ? 1U << value : 0;
  if (prologue_.knownSmallNumbers & bit)
    return smallNumbers_[value];
  prologue_.knownSmallNumbers |= bit;
  return smallNumbers_[bit ? value : kSmallNumbers] = inPrologue(
             wordOffset, [&](Builder &builder) { return builder.immInt(value, bitSize); });
}

Instr *Values::immFloat(double value, unsigned bitSize) {
  return imm(encodeFloat(value, bitSize), bitSize);
}

Instr *&Values::sharedByShape(Instr **&table, unsigned bitSize, unsigned numComponents) {
  if (!table)
    table = ctx_.scratch.filled<Instr *>(kShapes).data();
  unsigned size = bitSize == 1 ? 0 : std::countr_zero(bitSize) - 2;
  return table[size * kMaxComponents + numComponents - 1];
}

Instr *Values::zero(unsigned bitSize, unsigned numComponents) {
  if (bitSize == 32 && numComponents == 1)
    return imm(0);
  Instr *&known = sharedByShape(prologue_.zeros, bitSize, numComponents);
  constexpr uint64_t kZeros[kMaxComponents] = {};
  return known ? known : known = inPrologue(ctx_.builder.wordOffset(), [&](Builder &builder) {
                           return builder.constant(bitSize, {kZeros, numComponents});
                         });
}

Instr *Values::undef(unsigned bitSize, unsigned numComponents) {
  Instr *&known = sharedByShape(prologue_.undefs, bitSize, numComponents);
  return known ? known : known = inPrologue(ctx_.builder.wordOffset(), [&](Builder &builder) {
                           return builder.undef(bitSize, numComponents);
                         });
}

DerefInstr *Values::makeDeref(VariableNode &node) {
  if (!node.variable)
    fail(node.whyUnusable);
  node.function = function_;
  return node.deref = inPrologue(node.offset,
                                 [&](Builder &builder) { return builder.derefVar(node.variable); });
}

DerefInstr *Values::local(const Type *type, std::string_view name) {
  Variable *variable = ctx_.shader.createLocal(ctx_.builder.function(), type, name);
  return inPrologue(ctx_.builder.wordOffset(),
                    [&](Builder &builder) { return builder.derefVar(variable); });
}

Instr *Values::materialize(ConstantNode &constant) {
  constant.function = function_;
  return constant.instr = constant.numComponents == 1
                              ? scalar(constant.components()[0], constant.bitSize, constant.offset)
                              : inPrologue(constant.offset, [&](Builder &builder) {
                                  return builder.constant(constant.bitSize, constant.components());
                                });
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
  return constant->function == function_ ? constant->instr : materialize(*constant);
}

/// The same, for all but a number that fits.
Instr *Values::anyLeaf(Part part, const SpvType &type) {
  Instr *value = part.isInstr() ? part.instr() : materialize(part, type);
  if (!type.isLeaf() || !type.shape.fits(value))
    fail("a value does not fit its type ", ctx_.describe(type.id));
  if (type.shape.number == Number::None && !isa<DerefInstr>(value))
    value = ctx_.builder.derefCast(value, types_.modeOf(type), types_.pointee(type));
  return value;
}

Instr *Values::materialize(Part part, const SpvType &type) {
  if (!type.isLeaf())
    fail("a value of type ", ctx_.describe(type.id), " cannot be used here");
  if (type.is(Kind::Stored))
    return materializeStored(part, type);
  switch (part.node()->kind) {
  case Node::Kind::Null: return zero(type.shape.bitSize, type.shape.components);
  case Node::Kind::Undef: return undef(type.shape.bitSize, type.shape.components);
  case Node::Kind::Variable: return derefOf(*part.as<VariableNode>());
  case Node::Kind::Pointer: return toDeref(ctx_, part.as<PointerNode>()->pointer);
  case Node::Kind::TexelPointer: fail("a texel pointer can be used only by an atomic instruction");
  case Node::Kind::SampledImage:
    fail("the result of OpSampledImage can be used only by an image instruction");
  default: fail("a value does not fit its type ", ctx_.describe(type.id));
  }
}

/// A constant cooperative matrix is a splat of one scalar.
Instr *Values::materializeStored(Part part, const SpvType &type) {
  DerefInstr *storage = local(type.simple(), "");
  if (part.is(Node::Kind::Undef))
    return storage;
  if (!type.simple()->is(TypeKind::CooperativeMatrix) || !type.element)
    fail("a value of type ", ctx_.describe(type.id), " cannot be a constant");
  ctx_.builder.intrinsic(Intrinsic::cmat_construct,
                         {storage, leaf(part.element(0), *type.element)});
  return storage;
}

void Values::enterFunction() {
  if (region_ != kGlobalRegion)
    isOpen_[region_] = false;
  openRegion();
  functionRegion_ = region_;
  function_ = &ctx_.builder.function();
  usedClosedRegion_ = false;
  prologue_ = {};
}

uint32_t Values::openRegion() {
  isOpen_.push(true);
  return std::exchange(region_, static_cast<uint32_t>(isOpen_.size() - 1));
}

void Values::closeRegion(uint32_t outer) { isOpen_[std::exchange(region_, outer)] = false; }

} // namespace spirnir::translator
