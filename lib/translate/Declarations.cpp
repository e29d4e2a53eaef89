// Hands each type, constant and global variable to the collaborator that keeps it.
#include "translate/HandlerTable.h"
#include "translate/ops/Handlers.h"

namespace spirnir::translator {
namespace {

[[noreturn]] void failDeclaration(Instruction inst) {
  fail(spv::name(inst.op()), " is not supported among the types, constants and global variables");
}

/// Calls a function of one of the collaborators.
template <auto Collaborator, auto Declare>
[[gnu::flatten]] void through(Context &ctx, Instruction inst) {
  (ctx.*Collaborator.*Declare)(inst);
}
template <auto Declare> constexpr Handler kType = through<&Context::types, Declare>;
template <auto Declare> constexpr Handler kConstant = through<&Context::constants, Declare>;

constexpr Handler declarerOf(Op op) {
  switch (op) {
  case Op::TypeVoid: return kType<&Types::declareVoid>;
  case Op::TypeBool: return kType<&Types::declareBool>;
  case Op::TypeInt: return kType<&Types::declareInteger>;
  case Op::TypeFloat: return kType<&Types::declareFloat>;
  case Op::TypeVector:
  case Op::TypeVectorIdEXT: return kType<&Types::declareVector>;
  case Op::TypeMatrix: return kType<&Types::declareMatrix>;
  case Op::TypeArray:
  case Op::TypeRuntimeArray: return kType<&Types::declareArray>;
  case Op::TypeStruct: return kType<&Types::declareStruct>;
  case Op::TypePointer: return kType<&Types::declarePointer>;
  case Op::TypeForwardPointer: return kType<&Types::declareForwardPointer>;
  case Op::TypeUntypedPointerKHR: return kType<&Types::declareUntypedPointer>;
  case Op::TypeFunction: return kType<&Types::declareFunction>;

  case Op::Constant: return kConstant<&Constants::declareLiteral>;
  case Op::ConstantComposite:
  case Op::SpecConstantComposite: return kConstant<&Constants::declareComposite>;
  case Op::Undef:
  case Op::PoisonKHR:
  case Op::ConstantTrue:
  case Op::ConstantFalse:
  case Op::ConstantNull:
  case Op::ConstantCompositeReplicateEXT:
  case Op::ConstantSizeOfEXT:
  case Op::ConstantDataKHR:
  case Op::SpecConstantTrue:
  case Op::SpecConstantFalse:
  case Op::SpecConstant:
  case Op::SpecConstantOp:
  case Op::SpecConstantCompositeReplicateEXT:
  case Op::SpecConstantDataKHR: return kConstant<&Constants::declare>;

  case Op::Variable:
  case Op::UntypedVariableKHR: return through<&Context::variables, &Variables::note>;

  case Op::Line:
  case Op::NoLine:
  case Op::Nop: return [](Context &, Instruction) {};
  case Op::ExtInst:
  case Op::ExtInstWithForwardRefsKHR:
    return [](Context &ctx, Instruction inst) {
      if (!isIgnorable(ctx, inst))
        failDeclaration(inst);
    };
  default:
    return [](Context &ctx, Instruction inst) {
      if (!declareOpaqueType(ctx, inst))
        failDeclaration(inst);
    };
  }
}

} // namespace

void readDeclarations(Context &ctx) {
  const Module &module = ctx.module;
  handleEach(ctx, module.startOfDeclarations(), module.endOfDeclarations(),
             HandlerTable<declarerOf, Op::Variable>::find);
  ctx.shader.setSpecConstants(ctx.constants.specConstants());
}

} // namespace spirnir::translator
