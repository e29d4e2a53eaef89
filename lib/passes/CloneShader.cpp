// A shader owns its types and constants, so a copy makes them all anew.
#include "edit/BodyCloner.h"
#include "ir/DriverOps.h"
#include "ir/Properties.h"
#include "ir/Walks.h"
#include "spirnir/Passes.h"
#include "support/Failure.h"

#include <llvm/ADT/DenseMap.h>

namespace spirnir {
namespace {

class ShaderCloner {
public:
  ShaderCloner(const Shader &from, Shader &to)
      : from_(from), to_(to), scratch_(from.limits().memoryBytes),
        variables_(scratch_.filled<Variable *>(from.numVariables())),
        functions_(scratch_.filled<Function *>(from.numFunctions())) {}

  void run() {
    copyProperties();
    for (const Variable *variable : from_.variables())
      complete(*variable, to_.createVariable(variable->mode(), copy(variable->type(), types_),
                                             variable->name()));
    for (const Function *function : from_.functions())
      declare(*function);

    auto copyType = [&](const Type *type) { return copy(type, types_); };
    BodyCloner cloner({variables_, functions_, copyType}, scratch_);
    for (const Function *function : from_.functions()) {
      Function &target = *functions_[function->index()];
      target.body().remove(target.startBlock());
      cloner.clone(*function, target, target.body());
    }
  }

private:
  template <class Node> using Copies = llvm::DenseMap<const Node *, const Node *>;

  void copyProperties() {
    ShaderProperties::of(from_).applyTo(to_);
    for (const DriverOp *op : from_.driverOps())
      addDriverOp(to_, *op);
    to_.setExecutionModes(from_.executionModes());
    to_.setCapabilities(
        std::vector<std::string_view>(from_.capabilities().begin(), from_.capabilities().end()));
    std::span<SpecConstant> constants = scratch_.copy(from_.specConstants());
    for (SpecConstant &constant : constants)
      constant.type = copy(constant.type, types_);
    to_.setSpecConstants(constants);
    to_.setKernelArguments(from_.kernelArguments());
    to_.setPrintfStrings(
        std::vector<std::string_view>(from_.printfStrings().begin(), from_.printfStrings().end()));
  }

  void declare(const Function &function) {
    std::span<Param> params = scratch_.copy(function.params());
    for (Param &param : params)
      if (param.pointee)
        param.pointee = copy(param.pointee, types_);
    Function *target = functions_[function.index()] = to_.createFunction(function.name(), params);
    target->setHint(function.hint());
    for (const Variable *local : function.locals())
      complete(*local, to_.createLocal(*target, copy(local->type(), types_), local->name()));
  }

  void complete(const Variable &original, Variable *variable) {
    copyQualifiers(original, *variable);
    if (original.initializer())
      variable->setInitializer(copy(original.initializer(), constants_));
    variables_[original.index()] = variable;
  }

  /// Copies the parts first, and a shared part once.
  template <class Node> const Node *copy(const Node *root, Copies<Node> &copies) {
    walkPartsFirst(
        root, [&](const Node *node) { return copies.contains(node); },
        [&](const Node *node) { copies.insert({node, rebuild(node)}); });
    return copies.lookup(root);
  }

  const Constant *rebuild(const Constant *constant) {
    if (constant->isValue())
      return to_.createConstant(constant->components());
    std::span<const Constant *> elements = scratch_.copy(constant->elements());
    for (const Constant *&element : elements)
      element = constants_.lookup(element);
    return to_.createConstant(elements);
  }

  const Type *rebuild(const Type *type) {
    TypeTable &table = to_.types();
    switch (type->kind()) {
    case TypeKind::Scalar: return type;
    case TypeKind::Vector: return table.stridedVector(type, type->stride());
    case TypeKind::Matrix:
      return table.matrix(table.stridedVector(type->element(), 0), type->length(), type->stride(),
                          type->isRowMajor());
    case TypeKind::Array:
      return table.array(types_.lookup(type->element()), type->length(), type->stride());
    case TypeKind::Struct: {
      std::span<Member> members = scratch_.copy(type->members());
      for (Member &member : members)
        member.type = types_.lookup(member.type);
      return table.structure(type->name(), members, type->isBlock());
    }
    case TypeKind::Pointer: return table.pointer(type->mode(), types_.lookup(type->element()));
    case TypeKind::Texture:
    case TypeKind::SampledImage:
    case TypeKind::Image: return table.image(type->kind(), type->element(), type->image());
    case TypeKind::BufferDescriptor: return table.bufferDescriptor(type->mode());
    case TypeKind::CooperativeMatrix:
      return table.cooperativeMatrix(type->element(), type->cooperativeMatrix());
    case TypeKind::TensorLayout:
    case TypeKind::TensorView: return table.tensor(type->kind(), type->tensor());
    default: return table.opaque(type->kind());
    }
  }

  const Shader &from_;
  Shader &to_;
  Scratch<> scratch_;
  std::span<Variable *> variables_;
  std::span<Function *> functions_;
  Copies<Type> types_;
  Copies<Constant> constants_;
};

} // namespace

ShaderPtr clone(const Shader &shader, Diagnostics &diagnostics) {
  ShaderPtr copy;
  bool done = guarded(diagnostics, [&] {
    copy = Shader::create(shader.stage(), shader.name(), shader.limits());
    ShaderCloner(shader, *copy).run();
  });
  return done ? std::move(copy) : nullptr;
}

} // namespace spirnir
