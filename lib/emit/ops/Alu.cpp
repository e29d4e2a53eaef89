// The ALU ops that are one instruction, as their SPIR-V form in the op table says, and those that
// move bits. Where an instruction promises less than the op, or wants its operands just so, it has
// a method here.
#include "emit/ops/Instructions.h"
#include "spirv/AluForms.h"
#include "support/Failure.h"

namespace spirnir::emit {
namespace {

class AluWriter {
public:
  AluWriter(Body &body, const AluInstr &alu)
      : body_(body), alu_(alu), form_(spv::formOf(alu.op())), type_(body.typeOf(alu)) {}

  Value write() {
    if (has(alu_.op(), AluTrait::Copy))
      return alu_.numSrcs() == 1 ? move() : gather();
    if (form_.numArguments)
      return byTable();
    if (form_.glsl == spv::Glsl::Fma && mustKeepSpecialValues())
      return body_.op(Op::FAdd, type_, {body_.op(Op::FMul, type_, {src(0), src(1)}), src(2)});
    switch (Op op = form_.core) {
    case Op::SConvert:
    case Op::UConvert: return resizeInteger(op == Op::SConvert);
    case Op::FConvert: return form_.integers ? byTable() : body_.resize(src(0), alu_.bitSize());
    case Op::Bitcast: return repack();
    case Op::Select: return body_.select(narrowest(0), src(1, type_), src(2, type_));
    case Op::IEqual:
    case Op::INotEqual: return compare(op == Op::IEqual);
    case Op::ShiftLeftLogical:
    case Op::ShiftRightArithmetic:
    case Op::ShiftRightLogical: return body_.op(op, type_, {src(0), shiftCount()});
    case Op::SDiv:
    case Op::UDiv:
    case Op::SRem:
    case Op::SMod:
    case Op::UMod: return divide();
    case Op::BitFieldInsert:
    case Op::BitFieldSExtract:
    case Op::BitFieldUExtract: return bitField();
    case Op::BitReverse: return body_.op(op, type_, {src(0, type_)});
    default: return byTable();
    }
  }

private:
  AluSrc source(unsigned position) const { return AluSrc::of(&alu_, position); }
  Value src(unsigned position, ValueType wanted) { return body_.get(source(position), wanted); }
  Value src(unsigned position) {
    return src(position, wantedType(body_.context, alu_.use(position)));
  }
  bool isSplat(unsigned position) const {
    AluSrc from = source(position);
    return from.swizzle.matches(Swizzle::splat(from.swizzle[0]), from.numComponents);
  }
  /// A source, as a scalar if all its components are the same one.
  Value narrowest(unsigned position) {
    return body_.get(isSplat(position) ? source(position)[0] : source(position));
  }
  /// The components of a source, if it is a constant.
  std::optional<llvm::SmallVector<uint64_t, 4>> known(AluSrc from) const {
    const auto *constant = dyn_cast<LoadConstInstr>(from.value);
    if (!constant)
      return std::nullopt;
    llvm::SmallVector<uint64_t, 4> components;
    for (unsigned i = 0; i < from.numComponents; ++i)
      components.push_back(constant->value(from.swizzle[i]));
    return components;
  }
  bool isTypeless(unsigned position) const {
    return isa<LoadConstInstr>(alu_.src(position)) || isa<UndefInstr>(alu_.src(position));
  }

  /// SignedZeroInfNanPreserve binds OpFMul, OpFAdd and the matrix products, but not Fma. An op with
  /// flags of its own says what it needs with those.
  bool mustKeepSpecialValues() const {
    return !alu_.flags().has(InstrFlag::Exact | InstrFlag::FastMath) &&
           llvm::any_of(body_.context.shader.executionModes(),
                        [&](const ExecutionModeEntry &entry) {
                          return entry.mode == ExecutionMode::SignedZeroInfNanPreserve &&
                                 entry.operands[0] == type_.bitSize;
                        });
  }

  Value argument(spv::AluForm::Argument which) {
    using enum spv::AluForm::Argument;
    if (which != Zero && which != One)
      return src(static_cast<unsigned>(which));
    return type_.kind == Kind::Float ? body_.real(type_, which == One)
                                     : body_.constant(type_, {which == One});
  }

  Value byTable() {
    llvm::SmallVector<Value, 4> srcs;
    for (unsigned i = 0; i < (form_.numArguments ? form_.numArguments : alu_.numSrcs()); ++i)
      srcs.push_back(form_.numArguments ? argument(form_.arguments[i]) : src(i));
    if (type_.bitSize > form_.maxBitSize)
      fail("SPIR-V has no ", alu_.op(), " of ", type_.bitSize, " bits");
    Args args(srcs.begin(), srcs.end());
    if (form_.logical != Op::Nop && srcs[0].type.kind == Kind::Bool)
      return body_.op(form_.logical, type_, args);
    if (form_.core != Op::Nop)
      return body_.op(form_.core, type_, args);
    return form_.glsl != spv::Glsl{} ? body_.glsl(form_.glsl, type_, args)
                                     : expandAlu(body_, alu_, type_, srcs);
  }

  Value move() { return src(0, isTypeless(0) ? type_ : Kind::Any); }

  Value gather() {
    llvm::SmallVector<Value, 4> parts;
    for (unsigned i = 0; i < alu_.numSrcs(); ++i)
      parts.push_back(src(i, type_));
    return body_.construct(parts);
  }

  Value repack() {
    Value from = src(0);
    // The halves of an address are the same to SPIR-V as a pair of numbers.
    if (from.type.isPointer())
      from = body_.convert(from, Kind::Halves);
    if (body_.types.of(from.type) == body_.types.of(type_))
      return {from.id, false, type_};
    if (type_.isPointer())
      fail("SPIR-V cannot make a pointer into ", type_.mode, " memory from numbers");
    return body_.op(Op::Bitcast, type_, {from});
  }

  bool lacksInt64(unsigned position) const {
    return alu_.src(position)->bitSize() == 64 && alu_.srcComponents(position) == 1 &&
           !body_.capabilities.permits(Capability::Int64);
  }

  Value resizeInteger(bool isSigned) {
    Value from;
    if (lacksInt64(0) && type_.bitSize < 64)
      from = body_.op(Op::CompositeExtract, kUint, {src(0, Kind::Halves), 0});
    else
      from = src(0);
    if (from.type.bitSize == type_.bitSize)
      return from;
    // OpUConvert gives an unsigned type, but either instruction truncates.
    bool truncates = type_.bitSize < from.type.bitSize;
    if (isSigned || (truncates && type_.kind == Kind::Int))
      return body_.op(Op::SConvert, type_, {from});
    return body_.op(Op::UConvert, type_.as(Kind::Uint), {from});
  }

  Value compare(bool equal) {
    if (alu_.src(0)->bitSize() == 1)
      return byTable();
    // A constant takes the type of the other side, which may be a pointer.
    unsigned typed = isTypeless(0) ? 1 : 0;
    Value a = src(typed);
    if (a.type.isLogicalPointer()) {
      a = body_.convert(a, body_.types.variablePointer(a.type.mode, a.type.pointee));
      body_.types.requireVariablePointers(a.type.mode);
      return body_.op(equal ? Op::PtrEqual : Op::PtrNotEqual, type_, {a, src(1 - typed, a.type)});
    }
    Op op = equal ? Op::IEqual : Op::INotEqual;
    a = body_.convert(a, lacksInt64(0) ? Kind::Halves : Kind::Integer);
    Value b = src(1 - typed, isTypeless(1 - typed) || lacksInt64(0) ? a.type : Kind::Integer);
    if (!lacksInt64(0))
      return body_.op(op, type_, {a, b});
    return body_.op(equal ? Op::All : Op::Any, type_, {body_.op(op, kUintPair.booleans(), {a, b})});
  }

  /// The IR takes the count modulo the bit size, where SPIR-V leaves the result undefined.
  Value shiftCount() {
    uint64_t mask = alu_.bitSize() - 1;
    ValueType type = kUint.withComponents(alu_.numComponents());
    if (auto counts = known(source(1))) {
      for (uint64_t &count : *counts)
        count &= mask;
      return body_.constant(type, *counts);
    }
    if (const auto *masked = dyn_cast<AluInstr>(alu_.src(1)); masked && masked->op() == AluOp::iand)
      if (auto bits = known(AluSrc::of(masked, 1)); bits && *llvm::max_element(*bits) <= mask)
        return src(1);
    return body_.op(Op::BitwiseAnd, type, {src(1), body_.constant(type, {mask})});
  }

  /// The IR divides by zero to give zero, where SPIR-V's behaviour is undefined.
  Value divide() {
    Op op = form_.core;
    Value dividend = src(0), divisor = src(1);
    if (auto numbers = known(source(1)); numbers && !llvm::is_contained(*numbers, 0U))
      return body_.op(op, type_, {dividend, divisor});
    Value byZero = body_.op(Op::IEqual, type_.booleans(), {divisor, body_.constant(type_, {0})});
    divisor = body_.select(byZero, body_.constant(divisor.type, {1}), divisor);
    Value quotient = body_.op(op, type_, {dividend, divisor});
    return body_.select(byZero, body_.constant(type_, {0}), quotient);
  }

  /// SPIR-V has one offset and one count for all components.
  Value bitField() {
    unsigned offset = alu_.numSrcs() - 2;
    bool shared = isSplat(offset) && isSplat(offset + 1);
    llvm::SmallVector<Value, 4> parts;
    for (unsigned lane = 0; lane < (shared ? 1 : alu_.numComponents()); ++lane) {
      Args args;
      for (unsigned i = 0; i < alu_.numSrcs(); ++i)
        args.push_back(i >= offset ? body_.get(source(i)[lane], Kind::Integer)
                                   : body_.get(shared ? source(i) : source(i)[lane], type_));
      parts.push_back(body_.op(form_.core, shared ? type_ : type_.scalar(), args));
    }
    return body_.construct(parts);
  }

  Body &body_;
  const AluInstr &alu_;
  const spv::AluForm &form_;
  ValueType type_;
};

} // namespace

Value writeAlu(Body &body, const AluInstr &alu) { return AluWriter(body, alu).write(); }

} // namespace spirnir::emit
