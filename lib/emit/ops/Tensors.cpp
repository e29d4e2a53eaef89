// Tensor layouts and views, and the cooperative matrix intrinsics that use them or a closure.
//
// An IR function gives its result through a pointer, and SPIR-V wants a callback to return it. So
// each closure gets a small function of the signature that its instruction asks for.
#include "emit/ops/StoredValues.h"
#include "ir/Closures.h"

namespace spirnir::emit {
namespace {

const CallInstr &closureOf(const IntrinsicInstr &instr) {
  return *cast<CallInstr>(instr.src(instr.numSrcs() - 1));
}

class TensorWriter : StoredValues {
public:
  using StoredValues::StoredValues;

  Written write() {
    using enum Intrinsic;
    switch (instr_.op()) {
    case tensor_create:
      return set(isView() ? Op::CreateTensorViewNV : Op::CreateTensorLayoutNV, {});
    case tensor_set_dimensions:
      return update(isView() ? Op::TensorViewSetDimensionNV : Op::TensorLayoutSetDimensionNV,
                    dimensions());
    case tensor_set_strides:
      return update(isView() ? Op::TensorViewSetStrideNV : Op::TensorLayoutSetStrideNV,
                    dimensions());
    case tensor_set_block_size: return update(Op::TensorLayoutSetBlockSizeNV, dimensions());
    case tensor_slice: return update(Op::TensorLayoutSliceNV, 2 * dimensions());
    case tensor_set_clamp_value: return update(Op::TensorLayoutSetClampValueNV, 1);
    case tensor_set_clip: return update(Op::TensorViewSetClipNV, 4);
    case cmat_load_tensor:
      return set(Op::CooperativeMatrixLoadTensorNV, addressed(1, Direction::Read));
    case cmat_store_tensor:
      body_.effect(Op::CooperativeMatrixStoreTensorNV, addressed(0, Direction::Write));
      return Value();
    case cmat_reduce:
      return set(Op::CooperativeMatrixReduceNV,
                 {load(1), instr_.attr(Attr::ReduceFlags), callback()});
    case cmat_per_element_op: return perElement();
    default: return std::nullopt;
    }
  }

private:
  bool isView() const { return type(0)->is(TypeKind::TensorView); }
  unsigned dimensions() const { return type(0)->tensor().dimensions; }

  Value update(Op op, unsigned count) {
    Args args{load(1)};
    for (unsigned i = 0; i < count; ++i)
      args.push_back(body_.src(instr_, 2 + i));
    return set(op, args);
  }

  Id callback() {
    return body_.context.callbacks.emplace_back(body_.module.newId(), &instr_).first;
  }

  /// From the memory's position on, the sources are in the order of the operands.
  Args addressed(unsigned memory, Direction direction) {
    Args args{pointerForAccess(body_, *instr_.deref(memory), instr_.access()), load(memory + 1),
              load(memory + 2)};
    size_t required = args.size() + 1;
    appendMemoryOperands(body_, args, instr_, memory, direction);
    if (args.size() < required)
      args.push_back(spv::MemoryAccess::None);

    bool hasView = isa<DerefInstr>(instr_.src(memory + 3));
    bool decodes = isa<CallInstr>(instr_.src(instr_.numSrcs() - 1));
    args.push_back((hasView ? spv::TensorAddressingOperands::TensorView : 0) |
                   (decodes ? spv::TensorAddressingOperands::DecodeFunc : 0));
    if (hasView)
      args.push_back(load(memory + 3));
    if (decodes) {
      body_.capabilities.require(Capability::CooperativeMatrixBlockLoadsNV);
      args.push_back(callback());
    }
    return args;
  }

  Arg boundArgument(const Use &use) {
    ValueType type = body_.typeOfParam(*closureOf(instr_).callee(), parameterOf(use));
    const auto *deref = dyn_cast<DerefInstr>(use.value());
    if (!deref)
      return body_.get(use.value(), type);
    Value pointer = pointerTo(body_, *deref);
    if (!boundElement(use))
      return body_.convert(pointer, type);
    return body_.op(Op::Load, body_.types.inMemory(deref->type(), deref->mode()).id, {pointer});
  }

  Value perElement() {
    Args args{load(1), callback()};
    for (const Use &use : closureOf(instr_).srcs())
      args.push_back(boundArgument(use));
    return set(Op::CooperativeMatrixPerElementOpNV, args);
  }
};

class CallbackWriter {
public:
  CallbackWriter(Context &context, Inference &inference, const IntrinsicInstr &instr)
      : instr_(instr), callee_(*closureOf(instr).callee()), body_(context, inference, callee_),
        element_(context.types.loaded(instr.deref()->type()->element())) {}

  void write(Id id) {
    Types &types = body_.types;
    Words signature{types.of(element_)};
    for (const Parameter &parameter : parameters_)
      signature.push_back(parameter.id);
    body_.effect(Op::Function, {signature[0], id, spv::FunctionControl::None,
                                body_.module.unique(Op::TypeFunction, 0, signature)});
    for (Parameter &parameter : parameters_) {
      parameter.value = body_.op(Op::FunctionParameter, parameter.id, {});
      if (parameter.type.isPointer() && parameter.type.mode == Mode::Global)
        body_.module.decorate(parameter.value, Decoration::Aliased);
    }
    body_.startBlock(body_.module.newId());
    body_.effect(Op::ReturnValue, {body_.convert(call(), element_)});
    body_.effect(Op::FunctionEnd, {});
  }

private:
  /// One value, or an array of `length` values.
  struct Parameter {
    ValueType type;
    unsigned length = 0;
    Id id = 0; ///< Of the whole type.
    Id value = 0;
  };

  std::vector<Parameter> listParameters() {
    std::vector<Parameter> list;
    if (instr_.op() == Intrinsic::cmat_reduce) {
      list = {{element_}, {element_}};
    } else if (instr_.op() == Intrinsic::cmat_per_element_op) {
      list = {{kUint}, {kUint}, {element_}};
      for (const Use &use : closureOf(instr_).srcs())
        list.push_back({boundElement(use) ? body_.types.loaded(boundElement(use))
                                          : body_.typeOfParam(callee_, parameterOf(use))});
    } else {
      unsigned dimensions = instr_.deref(3)->type()->tensor().dimensions;
      list = {{body_.typeOfParam(callee_, 1)}, {kUint, dimensions}, {kUint, dimensions}};
    }
    for (Parameter &parameter : list) {
      parameter.id = body_.types.of(parameter.type);
      if (parameter.length)
        parameter.id = body_.module.uniqueStrided(
            Op::TypeArray, {parameter.id, body_.types.uint(parameter.length)}, 0);
    }
    return list;
  }

  Value call() {
    Value result =
        body_.op(Op::Variable, body_.typeOfParam(callee_, 0), {spv::StorageClass::Function});
    Args args{body_.context.functions[callee_.index()], result};
    auto pass = [&](Value value) {
      args.push_back(body_.convert(value, body_.typeOfParam(callee_, args.size() - 1)));
    };
    for (const Parameter &parameter : parameters_) {
      if (!parameter.length)
        pass({parameter.value, false, parameter.type});
      for (uint32_t i = 0; i < parameter.length; ++i)
        pass(body_.op(Op::CompositeExtract, parameter.type, {parameter.value, i}));
    }
    body_.op(Op::FunctionCall, body_.module.unique(Op::TypeVoid, 0, {}), args);
    return body_.op(Op::Load, body_.types.loaded(callee_.params()[0].pointee), {result});
  }

  const IntrinsicInstr &instr_;
  const Function &callee_;
  Body body_;
  ValueType element_;
  std::vector<Parameter> parameters_ = listParameters();
};

} // namespace

Written writeTensorIntrinsic(Body &body, const IntrinsicInstr &instr) {
  return TensorWriter(body, instr).write();
}

void writeCallbacks(Context &context, Inference &inference) {
  for (auto [id, instr] : context.callbacks)
    CallbackWriter(context, inference, *instr).write(id);
}

} // namespace spirnir::emit
