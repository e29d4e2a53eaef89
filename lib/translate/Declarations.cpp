#include "translate/Declarations.h"
#include "translate/Handlers.h"

namespace spirnir::translator {
namespace {

/// These have high opcodes. Without them, the switch below is one jump.
[[gnu::noinline]] bool readRareDeclaration(Context &ctx, Constants &constants, Instruction inst) {
  switch (inst.op()) {
  case Op::TypeVectorIdEXT: ctx.types.declareVector(inst, ctx.values.constant(inst[2])); break;
  case Op::TypeUntypedPointerKHR: ctx.types.declareUntypedPointer(inst); break;
  case Op::PoisonKHR:
  case Op::ConstantCompositeReplicateEXT:
  case Op::ConstantSizeOfEXT:
  case Op::ConstantDataKHR:
  case Op::SpecConstantCompositeReplicateEXT:
  case Op::SpecConstantDataKHR: constants.declare(inst); break;
  case Op::UntypedVariableKHR: ctx.variables.note(inst); break;
  case Op::NoLine: break;
  case Op::ExtInstWithForwardRefsKHR: return isIgnorable(ctx, inst);
  default: return declareOpaqueType(ctx, inst);
  }
  return true;
}

/// False if it declares nothing that is supported.
[[gnu::always_inline]] inline bool readDeclaration(Context &ctx, Constants &constants,
                                                   Instruction inst) {
  Types &types = ctx.types;
  switch (inst.op()) {
  case Op::TypeVoid: types.declareVoid(inst); break;
  case Op::TypeBool: types.declareNumber(inst, ScalarKind::Bool, 1); break;
  case Op::TypeInt:
    types.declareNumber(inst, inst[2] ? ScalarKind::Int : ScalarKind::Uint, inst[1]);
    break;
  case Op::TypeFloat: types.declareFloat(inst); break;
  case Op::TypeVector: types.declareVector(inst, inst[2]); break;
  case Op::TypeMatrix: types.declareMatrix(inst); break;
  case Op::TypeArray:
  case Op::TypeRuntimeArray: types.declareArray(inst); break;
  case Op::TypeStruct: types.declareStruct(inst); break;
  case Op::TypePointer: types.declarePointer(inst); break;
  case Op::TypeForwardPointer: types.declareForwardPointer(inst); break;
  case Op::TypeFunction: types.declareFunction(inst); break;

  case Op::Constant: constants.declareLiteral(inst); break;
  case Op::Undef:
  case Op::ConstantTrue:
  case Op::ConstantFalse:
  case Op::ConstantComposite:
  case Op::ConstantNull:
  case Op::SpecConstantTrue:
  case Op::SpecConstantFalse:
  case Op::SpecConstant:
  case Op::SpecConstantComposite:
  case Op::SpecConstantOp: constants.declare(inst); break;

  case Op::Variable: ctx.variables.note(inst); break;

  case Op::Line:
  case Op::Nop: break;
  case Op::ExtInst: return isIgnorable(ctx, inst);
  default: return readRareDeclaration(ctx, constants, inst);
  }
  return true;
}

} // namespace

void readDeclarations(Context &ctx, Constants &constants) {
  const Module &module = ctx.module;
  for (uint32_t offset = module.startOfDeclarations(), end = module.endOfDeclarations();
       offset < end;) {
    Instruction inst = module.at(offset);
    ctx.builder.setWordOffset(offset);
    offset = inst.endOffset();
    if (!readDeclaration(ctx, constants, inst))
      fail(spv::name(inst.op()),
           " is not supported among the types, constants and global variables");
  }
  ctx.shader.setSpecConstants(constants.specConstants());
}

} // namespace spirnir::translator
