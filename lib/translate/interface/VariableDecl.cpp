#include "translate/interface/VariableDecl.h"
#include "translate/Context.h"
#include "verify/Verifier.h"

namespace spirnir::translator {

VariableDecl::VariableDecl(Context &ctx, Instruction inst)
    : inst(inst), id(inst.result()), storage(static_cast<spv::StorageClass>(inst.required(2))),
      pointer(&ctx.types.result(inst)), pointee(pointer->element) {
  bool untyped = inst.op() == Op::UntypedVariableKHR;
  if (!pointer->is(SpvType::Kind::Pointer) || pointer->storage != storage || (untyped && pointee))
    fail("the type of the variable ", ctx.describe(id), " must be a pointer of its storage class");
  if (untyped && inst.has(3))
    pointee = &ctx.types[inst[3]];
  else if (!untyped && !pointee) // A pointer to void counts as untyped.
    pointee = &ctx.types[ctx.module.definition(pointer->id)[2]];
  uint32_t last = untyped ? 4 : 3;
  initializer = inst.has(last) ? inst[last] : 0;

  for (const Decoration *at = ctx.module.decorationsOfResult(id); at; at = at->next) {
    // A kernel's built-ins are worked out from those of the IR.
    if (!applies(ctx, *at, site::Variable) ||
        (at->kind() == spv::Decoration::BuiltIn && ctx.isKernel()))
      continue;
    using enum spv::Decoration;
    uint32_t *number = at->kind() == Location               ? &io.location
                       : at->kind() == DescriptorSet        ? &set
                       : at->kind() == Binding              ? &binding
                       : at->kind() == InputAttachmentIndex ? &inputAttachmentIndex
                                                            : nullptr;
    if (!number)
      read(*at);
    else if (*number == kNone && at->operand() != kNone) [[likely]]
      *number = at->operand();
    else
      setOnce(*number, *at);
  }
  if (relaxedPrecision && pointee && pointee->withoutArrays().shape.number == Number::Bool)
    relaxedPrecision = false;
}

Part initializerOf(Context &ctx, const VariableDecl &decl) {
  if (!decl.pointee)
    fail("a variable with no type cannot have an initializer");
  return ctx.values.ofType(decl.inst, decl.inst.op() == Op::Variable ? 3 : 4, *decl.pointee);
}

bool initialize(Context &ctx, Variable &variable, Part initializer, const SpvType &type) {
  if (initializer.is(Node::Kind::Undef))
    return true;
  if (variable.type()->isPlainData())
    variable.setInitializer(toConstant(ctx, initializer, type));
  return variable.initializer() != nullptr;
}

VariableNode *makeNode(Context &ctx, const VariableDecl &decl, Variable *variable) {
  try {
    checkVariableKind(*variable, ctx.shader);
  } catch (Failure &failure) {
    failure.diagnostic.message = concat(ctx.describe(decl.id), ": ", failure.diagnostic.message);
    throw;
  }
  auto *node = ctx.scratch.make<VariableNode>();
  node->variable = variable;
  node->offset = ctx.module.offsetOf(decl.inst);
  return node;
}

} // namespace spirnir::translator
