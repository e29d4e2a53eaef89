// Hands each type, constant and global variable to the collaborator that keeps it.
#include "translate/Declarations.h"
#include "translate/Handler.h"
#include "translate/declare/ExtendedSets.h"
#include "translate/declare/OpaqueTypes.h"

namespace spirnir::translator {

namespace {

void refuseDeclaration(Context & /*ctx*/, Instruction inst) {
  fail(spv::name(inst.op()), " is not supported among the types, constants and global variables");
}

void skipIfIgnorable(Context &ctx, Instruction inst) {
  if (setOf(ctx, inst) != ExtendedSet::Ignorable)
    refuseDeclaration(ctx, inst);
}

/// For the commonest declarations, which are short: the call would be a good part of their cost.
/// What they seldom need is marked not to be inlined.
template <auto Collaborator, auto Declare>
[[gnu::flatten]] void inlined(Context &ctx, Instruction inst) {
  through<Collaborator, Declare>(ctx, inst);
}

template <auto Declare> constexpr Handler kType = inlined<&Context::types, Declare>;
template <auto Declare> constexpr Handler kConstant = through<&Context::constants, Declare>;

constexpr HandlerRow kDeclarers[] = {
    {Op::TypeVoid, kType<&Types::declareVoid>},
    {Op::TypeBool, kType<&Types::declareBool>},
    {Op::TypeInt, kType<&Types::declareInteger>},
    {Op::TypeFloat, kType<&Types::declareFloat>},
    {Op::TypeVector, kType<&Types::declareVector>},
    {Op::TypeVectorIdEXT, kType<&Types::declareVector>},
    {Op::TypeMatrix, kType<&Types::declareMatrix>},
    {Op::TypeArray, kType<&Types::declareArray>},
    {Op::TypeRuntimeArray, kType<&Types::declareArray>},
    {Op::TypeStruct, kType<&Types::declareStruct>},
    {Op::TypePointer, kType<&Types::declarePointer>},
    {Op::TypeForwardPointer, kType<&Types::declareForwardPointer>},
    {Op::TypeUntypedPointerKHR, kType<&Types::declareUntypedPointer>},
    {Op::TypeEvent, kType<&Types::declareKernelType>},
    {Op::TypeOpaque, kType<&Types::declareKernelType>},
    {Op::TypeFunction, kType<&Types::declareFunction>},

    {Op::Constant, inlined<&Context::constants, &Constants::declareLiteral>},
    {Op::ConstantComposite, kConstant<&Constants::declareComposite>},
    {Op::SpecConstantComposite, kConstant<&Constants::declareComposite>},
    {Op::Undef, kConstant<&Constants::declare>},
    {Op::PoisonKHR, kConstant<&Constants::declare>},
    {Op::ConstantTrue, kConstant<&Constants::declare>},
    {Op::ConstantFalse, kConstant<&Constants::declare>},
    {Op::ConstantNull, kConstant<&Constants::declare>},
    {Op::ConstantCompositeReplicateEXT, kConstant<&Constants::declare>},
    {Op::ConstantSizeOfEXT, kConstant<&Constants::declare>},
    {Op::ConstantDataKHR, kConstant<&Constants::declare>},
    {Op::SpecConstantTrue, kConstant<&Constants::declare>},
    {Op::SpecConstantFalse, kConstant<&Constants::declare>},
    {Op::SpecConstant, kConstant<&Constants::declare>},
    {Op::SpecConstantOp, kConstant<&Constants::declare>},
    {Op::SpecConstantCompositeReplicateEXT, kConstant<&Constants::declare>},
    {Op::SpecConstantDataKHR, kConstant<&Constants::declare>},

    {Op::ConstantSampler, through<&Context::kernel, &Kernel::declareSampler>},
    {Op::Variable, inlined<&Context::variables, &Variables::note>},
    {Op::UntypedVariableKHR, through<&Context::variables, &Variables::note>},

    {Op::Line, ignore},
    {Op::NoLine, ignore},
    {Op::ExtInst, skipIfIgnorable},
    {Op::ExtInstWithForwardRefsKHR, skipIfIgnorable},
};

using Declarers =
    HandlerTable<Op::Variable, refuseDeclaration, ignore, kDeclarers, kOpaqueTypeHandlers>;

} // namespace

// Inlined, its loop would run out of registers.
[[gnu::noinline]] void readDeclarations(Context &ctx) {
  if (ctx.subset)
    for (uint32_t offset : ctx.subset->declarations)
      handleEach(ctx, offset, ctx.module.after(offset), Declarers::find);
  else
    handleEach(ctx, ctx.module.startOfDeclarations(), ctx.module.endOfDeclarations(),
               Declarers::find);
  if (!ctx.constants.specConstants().empty())
    ctx.shader.setSpecConstants(ctx.constants.specConstants());
}

} // namespace spirnir::translator
