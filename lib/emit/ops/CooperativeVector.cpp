// The IR keeps a cooperative vector in an array. It has SPIR-V's vector type only from there to the
// one instruction that takes or gives it.
#include "emit/ops/Instructions.h"
#include "support/Failure.h"

namespace spirnir::emit {
namespace {

class VectorWriter {
public:
  VectorWriter(Body &body, const IntrinsicInstr &instr) : body_(body), instr_(instr) {}

  Written write() {
    using enum Intrinsic;
    Args args;
    switch (instr_.op()) {
    case cvec_load:
      args = bytes(1);
      appendMemoryOperands(body_, args, instr_, 1, Direction::Read);
      return scatter(Op::CooperativeVectorLoadNV, args);
    case cvec_matmul: return product(Op::CooperativeVectorMatrixMulNV);
    case cvec_matmul_add: return product(Op::CooperativeVectorMatrixMulAddNV);
    case cvec_store:
      args = bytes(0);
      args.push_back(gather(2));
      appendMemoryOperands(body_, args, instr_, 0, Direction::Write);
      return effect(Op::CooperativeVectorStoreNV, args);
    case cvec_accumulate:
      args = bytes(0);
      args.push_back(gather(2));
      return effect(Op::CooperativeVectorReduceSumAccumulateNV, args);
    case cvec_accumulate_outer:
      args = bytes(0);
      args.append({gather(3), gather(4), number(Attr::WeightLayout),
                   interpretation(Attr::MatrixType), body_.src(instr_, 2)});
      return effect(Op::CooperativeVectorOuterProductAccumulateNV, args);
    default: return std::nullopt;
    }
  }

private:
  Value effect(Op op, ArgList args) {
    body_.effect(op, args);
    return {};
  }
  Value number(Attr attr) { return body_.uint(instr_.attr(attr)); }
  Value interpretation(Attr attr) {
    static constexpr spv::ComponentType kByType[] = {
#define SPIRNIR_COMPONENT_TYPE(ours, theirs) spv::ComponentType::theirs,
#include "spirv/Opcodes.def"
    };
    return body_.uint(static_cast<uint32_t>(kByType[instr_.attr(attr)]));
  }
  Args bytes(unsigned position) {
    return {pointerForAccess(body_, *instr_.deref(position), instr_.access()),
            body_.src(instr_, position + 1)};
  }

  Id vectorType(const Type *array) {
    if (array->length() > body_.context.elementBudget)
      failLimit("taking cooperative vectors apart", "aggregate-elements",
                body_.context.shader.limits().aggregateElements);
    body_.context.elementBudget -= array->length();
    ValueType element = body_.types.loaded(array->element());
    body_.types.requireArithmetic(element);
    body_.capabilities.require(Capability::CooperativeVectorNV);
    return body_.module.unique(Op::TypeVectorIdEXT, 0,
                               {body_.types.of(element), body_.types.uint(array->length())});
  }

  Id gather(unsigned position) {
    const Type *array = instr_.deref(position)->type();
    Id type = vectorType(array);
    Value start = pointerTo(body_, *instr_.deref(position));
    Args numbers;
    for (uint32_t i = 0; i < array->length(); ++i)
      numbers.push_back(body_.op(Op::Load, body_.types.loaded(array->element()),
                                 {pointerToChild(body_, start, array, i)}));
    return body_.op(Op::CompositeConstruct, type, numbers);
  }

  /// Writes the instruction, and its result to the first source.
  Value scatter(Op op, ArgList args) {
    const Type *array = instr_.deref()->type();
    Id vector = body_.op(op, vectorType(array), args);
    Value start = pointerTo(body_, *instr_.deref());
    for (uint32_t i = 0; i < array->length(); ++i)
      body_.effect(Op::Store, {pointerToChild(body_, start, array, i),
                               body_.op(Op::CompositeExtract, body_.types.loaded(array->element()),
                                        {vector, i})});
    return {};
  }

  Value product(Op op) {
    Args args{gather(1), interpretation(Attr::InputType)};
    args.append(bytes(2));
    args.push_back(interpretation(Attr::MatrixType));
    if (instr_.hasAttr(Attr::BiasType)) {
      args.append(bytes(5));
      args.push_back(interpretation(Attr::BiasType));
    }
    args.append({body_.uint(instr_.deref()->type()->length()), number(Attr::Columns),
                 number(Attr::WeightLayout),
                 body_.constant(kBool, {instr_.attr(Attr::Transpose) != 0}), body_.src(instr_, 4)});
    if (uint32_t signs = instr_.attr(Attr::MulAddFlags))
      args.push_back(signs);
    return scatter(op, args);
  }

  Body &body_;
  const IntrinsicInstr &instr_;
};

} // namespace

Written writeCooperativeVector(Body &body, const IntrinsicInstr &instr) {
  return VectorWriter(body, instr).write();
}

} // namespace spirnir::emit
