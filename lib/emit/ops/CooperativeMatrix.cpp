// The cooperative matrix intrinsics that take no tensor layout and no closure.
#include "emit/ops/StoredValues.h"
#include "spirv/AluForms.h"
#include "support/Failure.h"

namespace spirnir::emit {
namespace {

class MatrixWriter : StoredValues {
public:
  using StoredValues::StoredValues;

  Written write() {
    using enum Intrinsic;
    switch (instr_.op()) {
    case cmat_construct: return set(Op::CompositeConstruct, {body_.src(instr_, 1)});
    case cmat_load:
      return set(isNv(0) ? Op::CooperativeMatrixLoadNV : Op::CooperativeMatrixLoadKHR,
                 memoryOperands(1, Direction::Read));
    case cmat_store:
      body_.effect(isNv(1) ? Op::CooperativeMatrixStoreNV : Op::CooperativeMatrixStoreKHR,
                   memoryOperands(0, Direction::Write));
      return Value();
    case cmat_length:
      return body_.op(isNv(0) ? Op::CooperativeMatrixLengthNV : Op::CooperativeMatrixLengthKHR,
                      kUint, {typeId(0)});
    case cmat_muladd:
      if (isNv(0))
        return set(Op::CooperativeMatrixMulAddNV, {load(1), load(2), load(3)});
      return set(Op::CooperativeMatrixMulAddKHR,
                 {load(1), load(2), load(3), instr_.attr(Attr::MulAddFlags)});
    case cmat_unary_op: return set(arithmetic(), {load(1)});
    case cmat_binary_op: return set(arithmetic(), {load(1), load(2)});
    case cmat_scalar_op: return withScalar();
    case cmat_convert: return convert();
    case cmat_bitcast: return typeId(0) == typeId(1) ? store(load(1)) : set(Op::Bitcast, {load(1)});
    case cmat_transpose: return set(Op::CooperativeMatrixTransposeNV, {load(1)});
    case cmat_extract: return body_.op(Op::Load, body_.typeOf(instr_), {element(0, 1)});
    case cmat_insert:
      store(load(2));
      body_.effect(Op::Store, {element(0, 3), body_.src(instr_, 1)});
      return Value();
    default: return std::nullopt;
    }
  }

private:
  bool isNv(unsigned position) const {
    return type(position)->cooperativeMatrix().use == MatrixUse::Any;
  }

  Value element(unsigned matrix, unsigned index) {
    return body_.op(Op::AccessChain,
                    ValueType::pointer(instr_.deref(matrix)->mode(), type(matrix)->element()),
                    {pointer(matrix), body_.src(instr_, index)});
  }

  Value layout() {
    static constexpr spv::CooperativeMatrixLayout kByLayout[] = {
#define SPIRNIR_MATRIX_LAYOUT(ours, theirs) spv::CooperativeMatrixLayout::theirs,
#include "spirv/Opcodes.def"
    };
    if (instr_.attr<MatrixLayout>(Attr::MatrixLayout) > MatrixLayout::ColumnMajor)
      body_.capabilities.require(Capability::CooperativeMatrixLayoutsARM);
    return body_.uint(static_cast<uint32_t>(kByLayout[instr_.attr(Attr::MatrixLayout)]));
  }

  Args memoryOperands(unsigned position, Direction direction) {
    Args args{pointerForAccess(body_, *instr_.deref(position), instr_.access())};
    if (direction == Direction::Write)
      args.push_back(load(1));
    if (isNv(1 - position))
      args.append(
          {body_.src(instr_, 2), body_.constant(kBool, {instr_.attr(Attr::MatrixLayout) != 0})});
    else
      args.append({layout(), body_.src(instr_, 2)});
    appendMemoryOperands(body_, args, instr_, position, direction);
    return args;
  }

  Op arithmetic() const {
    auto alu = instr_.attr<AluOp>(Attr::AluOp);
    static constexpr Op kAllowed[] = {Op::SNegate, Op::FNegate, Op::IAdd, Op::FAdd,
                                      Op::ISub,    Op::FSub,    Op::IMul, Op::FMul,
                                      Op::UDiv,    Op::SDiv,    Op::FDiv};
    Op op = spv::formOf(alu).core;
    if (!llvm::is_contained(kAllowed, op) || spv::formOf(alu).numArguments)
      fail("SPIR-V has no ", alu, " of cooperative matrices");
    return op;
  }

  Value withScalar() {
    Op op = arithmetic();
    Value scalar = body_.src(instr_, 2);
    if (op == Op::FMul || op == Op::IMul)
      return set(Op::MatrixTimesScalar, {load(1), scalar});
    return set(op, {load(1), body_.op(Op::CompositeConstruct, typeId(0), {scalar})});
  }

  Value convert() {
    auto flags = instr_.flagsAttr<MulAddFlag>(Attr::MulAddFlags);
    const Type *to = type(0)->element(), *from = type(1)->element();
    bool toInteger = isInteger(kindOf(to->scalarKind()));
    bool fromInteger = isInteger(kindOf(from->scalarKind()));
    bool changesUse = type(0)->cooperativeMatrix().use != type(1)->cooperativeMatrix().use;
    if (changesUse)
      body_.capabilities.require(Capability::CooperativeMatrixConversionsNV);
    if (to == from)
      return changesUse ? set(Op::CooperativeMatrixConvertNV, {load(1)}) : store(load(1));

    bool fromSigned = flags.has(MulAddFlag::SignedA);
    Op op = Op::FConvert;
    if (toInteger && fromInteger)
      op = to->bitSize() == from->bitSize() ? Op::Bitcast
           : fromSigned                     ? Op::SConvert
                                            : Op::UConvert;
    else if (toInteger)
      op = flags.has(MulAddFlag::SignedResult) ? Op::ConvertFToS : Op::ConvertFToU;
    else if (fromInteger)
      op = fromSigned ? Op::ConvertSToF : Op::ConvertUToF;
    Id result = body_.op(op, typeId(0), {load(1)});
    if (flags.has(MulAddFlag::Saturate) && !toInteger && to->bitSize() == 8)
      body_.module.decorate(result, Decoration::SaturatedToLargestFloat8NormalConversionEXT);
    return store(result);
  }
};

} // namespace

Written writeCooperativeMatrixIntrinsic(Body &body, const IntrinsicInstr &instr) {
  return MatrixWriter(body, instr).write();
}

} // namespace spirnir::emit
