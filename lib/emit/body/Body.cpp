#include "emit/body/Body.h"
#include "ir/Evaluate.h"
#include "support/Failure.h"

namespace spirnir::emit {
namespace {

/// All that the 8- and 16-bit storage capabilities allow.
bool onlyStoresOrResizes(Op op) {
  return op == Op::Load || op == Op::Store || op == Op::FConvert || op == Op::SConvert ||
         op == Op::UConvert;
}

uint32_t fastMathMask(Flags<InstrFlag> flags) {
  namespace mode = spv::FPFastMathMode;
  static constexpr std::pair<InstrFlag, uint32_t> kBits[] = {
      {InstrFlag::NotNaN, mode::NotNaN},
      {InstrFlag::NotInf, mode::NotInf},
      {InstrFlag::NoSignedZero, mode::NSZ},
      {InstrFlag::AllowRecip, mode::AllowRecip},
      {InstrFlag::AllowContract, mode::AllowContract},
      {InstrFlag::AllowReassoc, mode::AllowReassoc},
      {InstrFlag::AllowTransform, mode::AllowTransform}};
  uint32_t mask = 0;
  for (auto [flag, bit] : kBits)
    mask |= flags.has(flag) ? bit : 0;
  if (flags.has(InstrFlag::Exact))
    mask &= ~(mode::AllowContract | mode::AllowReassoc);
  if (!(mask & mode::AllowContract) || !(mask & mode::AllowReassoc))
    mask &= ~mode::AllowTransform;
  return mask;
}

} // namespace

Body::Body(Context &context, Inference &inference, const Function &function)
    : context(context), module(context.module), capabilities(context.capabilities),
      types(context.types), inference_(inference), function_(function),
      values_(function.numInstrIndices()), places_(function.numInstrIndices()),
      params_(function.params().size()) {}

void Body::startBlock(Id label) { effect(Op::Label, {label_ = label}); }

void Body::write(Op op, Words operands, ArgList args) {
  for (const Arg &arg : args) {
    operands.push_back(arg.word);
    if (arg.type.isSmall() && !onlyStoresOrResizes(op))
      types.requireArithmetic(arg.type);
  }
  module.add(Section::Functions, op, operands);
}

void Body::effect(Op op, ArgList args) { write(op, {}, args); }

Id Body::op(Op op, Id resultType, ArgList args) {
  lastOp_ = op;
  write(op, {resultType, lastResult_ = module.newId()}, args);
  return lastResult_;
}

Value Body::op(Op op, ValueType type, ArgList args) {
  if (type.isSmall() && !onlyStoresOrResizes(op))
    types.requireArithmetic(type);
  return {this->op(op, types.of(type), args), false, type};
}

Value Body::extended(std::string_view set, Word instruction, ValueType type, ArgList args) {
  Args all{module.import(set), instruction};
  all.append(args.begin(), args.end());
  return op(Op::ExtInst, type, all);
}

void Body::define(const Instr &instr, Value value) {
  values_[instr.index()] = value;
  if (value.id == lastResult_ && !instr.flags().empty())
    decorate(instr, value);
}

void Body::decorate(const Instr &instr, Value value) {
  Flags<InstrFlag> flags = instr.flags();
  if (flags.has(InstrFlag::NonUniform))
    module.markNonUniform(value.id);
  if (flags.has(InstrFlag::RelaxedPrecision) && value.type.bitSize == 32)
    module.decorate(value.id, Decoration::RelaxedPrecision);

  bool canWrap = lastOp_ == Op::IAdd || lastOp_ == Op::ISub || lastOp_ == Op::IMul ||
                 lastOp_ == Op::ShiftLeftLogical;
  if (flags.has(InstrFlag::NoSignedWrap) && (canWrap || lastOp_ == Op::SNegate))
    module.decorate(value.id, Decoration::NoSignedWrap);
  if (flags.has(InstrFlag::NoUnsignedWrap) && canWrap)
    module.decorate(value.id, Decoration::NoUnsignedWrap);

  if (!flags.has(InstrFlag::Exact | InstrFlag::FastMath))
    return;
  // A shader with fast-math defaults may not use NoContraction.
  if (flags.has(InstrFlag::FastMath) || context.shader.find(ExecutionMode::FPFastMathDefault))
    module.decorate(value.id, Decoration::FPFastMathMode, {fastMathMask(flags)});
  else
    module.decorate(value.id, Decoration::NoContraction);
}

Value Body::src(const Use &use) {
  return get(use.value(), passesThrough(use) ? typeOf(*use.user()) : wantedType(context, use));
}

Value Body::convert(Value value, ValueType wanted) {
  ValueType from = value.type;
  if (wanted.kind == Kind::Any || (wanted.kind == Kind::Integer && isInteger(from.kind)))
    return value;
  if (from.isPointer() || wanted.isPointer())
    return convertPointer(value, wanted);
  ValueType to = from.as(wanted.kind == Kind::Integer ? Kind::Uint : wanted.kind);
  if (to == from)
    return value;
  if (from.components > 4) {
    llvm::SmallVector<Value, kMaxComponents> parts;
    for (unsigned i = 0; i < from.components; ++i)
      parts.push_back(convert(component(value, i), to));
    return construct(parts);
  }
  if (isInteger(from.kind) && isInteger(to.kind) && types.isStorageOnly(from))
    return resize(convert(widen(value), to), to.bitSize);
  return op(Op::Bitcast, to, {value});
}

Value Body::convertPointer(Value value, ValueType wanted) {
  ValueType from = value.type;
  if (from == wanted)
    return value;
  if (from.isLogicalPointer() || wanted.isLogicalPointer()) {
    if (!from.isPointer() || !wanted.isPointer())
      fail("SPIR-V cannot convert between numbers and pointers into ",
           from.isPointer() ? from.mode : wanted.mode, " memory");
    if (types.storageClass(from.mode) != types.storageClass(wanted.mode))
      fail("SPIR-V cannot convert a ", from.mode, " pointer to a ", wanted.mode, " pointer");
    // Matrices of different layouts are of one type in SPIR-V.
    if (wanted.pointee && types.of(wanted) != types.of(from))
      fail("SPIR-V cannot view ", from.mode, " memory as another type here");
    if (wanted.pointee || !from.pointee)
      return {value.id, false, wanted};
    return op(Op::UntypedAccessChainKHR, wanted,
              {types.inMemory(from.pointee, from.mode).id, value});
  }

  types.requireConvertible(from);
  types.requireConvertible(wanted);
  if (!wanted.isPointer()) {
    if (wanted.kind == Kind::Integer || isInteger(wanted.kind))
      return convert(op(Op::ConvertPtrToU, {Kind::Uint, 64}, {value}), wanted);
    return convert(op(Op::Bitcast, {Kind::Halves, 64}, {value}), wanted);
  }
  if (isInteger(from.kind))
    return op(Op::ConvertUToPtr, wanted, {value});
  if (from.isPointer() && types.of(from) == types.of(wanted))
    return {value.id, false, wanted};
  return op(Op::Bitcast, wanted, {from.isPointer() ? value : convert(value, Kind::Halves)});
}

Value Body::resize(Value value, unsigned bitSize) {
  if (value.type.bitSize == bitSize)
    return value;
  Kind kind = value.type.kind;
  Op conversion = kind == Kind::Int    ? Op::SConvert
                  : kind == Kind::Uint ? Op::UConvert
                                       : Op::FConvert;
  return op(conversion, value.type.withBitSize(bitSize), {value});
}

Value Body::constant(ValueType type, llvm::ArrayRef<uint64_t> components) {
  if (type.isLogicalPointer()) {
    if (components[0] != 0)
      fail("the only constant pointer into ", type.mode, " memory is null");
    return undef(type);
  }
  if (type.isPointer())
    return convert(constant({Kind::Halves, 64}, components), type);
  if (!types.isStorageOnly(type))
    return {types.constant(type, components), true, type};
  llvm::SmallVector<uint64_t, 4> wide(components);
  for (uint64_t &bits : wide)
    if (type.kind == Kind::Float)
      bits = encodeFloat(decodeFloat(bits, 16), 32);
    else if (type.kind == Kind::Int)
      bits = llvm::SignExtend64(bits, type.bitSize);
  return resize(constant(movable(type), wide), type.bitSize);
}

Value Body::real(ValueType type, double number) {
  return constant(type, {encodeFloat(number, type.bitSize)});
}

Value Body::undef(ValueType type) {
  if (type.isLogicalPointer()) {
    types.requireVariablePointers(type.mode);
    return {module.unique(Op::ConstantNull, types.of(type), {}), false, type};
  }
  ValueType wide = movable(type);
  types.requireArithmetic(wide);
  return resize({module.unique(Op::Undef, types.of(wide), {}), false, wide}, type.bitSize);
}

Value Body::swizzle(Value value, Swizzle lanes, unsigned count) {
  bool whole = count == value.type.components;
  for (unsigned i = 0; whole && i < count; ++i)
    whole = lanes[i] == i;
  if (whole)
    return value;
  if (value.type.kind >= Kind::Halves)
    value = convert(value, inference_.settle({Kind::Any, 64, count}));

  Value wide = widen(value), result;
  ValueType type = wide.type.withComponents(count);
  if (count == 1) {
    result = op(Op::CompositeExtract, type, {wide, lanes[0]});
  } else if (value.type.components == 1 || value.type.components > 4) {
    llvm::SmallVector<Value, 4> parts;
    for (unsigned i = 0; i < count; ++i)
      parts.push_back(component(wide, lanes[i]));
    result = construct(parts);
  } else {
    Args args{wide, wide};
    for (unsigned i = 0; i < count; ++i)
      args.push_back(lanes[i]);
    result = op(Op::VectorShuffle, type, args);
  }
  return resize(result, value.type.bitSize);
}

Value Body::construct(llvm::ArrayRef<Value> components) {
  if (components.size() == 1)
    return components[0];
  ValueType type = components[0].type.withComponents(components.size());
  Args args;
  Words ids;
  for (const Value &part : components) {
    args.push_back(widen(part));
    ids.push_back(part.id);
  }
  if (llvm::all_of(components, [](const Value &part) { return part.isConstant; }))
    return {module.unique(Op::ConstantComposite, types.of(type), ids), true, type};
  return resize(op(Op::CompositeConstruct, movable(type), args), type.bitSize);
}

Value Body::select(Value condition, Value whenTrue, Value whenFalse) {
  ValueType type = whenTrue.type;
  if (type.isLogicalPointer())
    types.requireVariablePointers(type.mode);
  if (condition.type.components == 1 && !module.isAtLeast(4))
    condition =
        swizzle(condition, Swizzle::splat(0), type.kind == Kind::Halves ? 2 : type.components);
  return resize(op(Op::Select, movable(type), {condition, widen(whenTrue), widen(whenFalse)}),
                type.bitSize);
}

} // namespace spirnir::emit
