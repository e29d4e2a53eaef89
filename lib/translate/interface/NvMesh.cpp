#include "translate/interface/NvMesh.h"

namespace spirnir::translator {
namespace {

/// A module that writes them only packed need not declare them.
Variable *indicesOf(Context &ctx) {
  Shader &shader = ctx.shader;
  for (Variable *variable : shader.variables()) {
    ctx.values.expand(1);
    if (variable->io().builtIn == BuiltIn::PrimitiveIndicesNV)
      return variable;
  }
  const ExecutionModeEntry *primitives = shader.find(ExecutionMode::OutputPrimitivesEXT);
  if (!primitives || !primitives->operands[0] || primitives->operands[0] > UINT32_MAX / 3)
    fail("only a mesh shader that has primitives can write their indices");
  uint32_t corners = shader.find(ExecutionMode::OutputTrianglesEXT) ? 3
                     : shader.find(ExecutionMode::OutputLinesEXT)   ? 2
                                                                    : 1;
  Variable *indices = shader.createVariable(
      Mode::ShaderOut,
      shader.types().array(Type::get(ScalarKind::Uint, 32), primitives->operands[0] * corners), "");
  indices->io().builtIn = BuiltIn::PrimitiveIndicesNV;
  indices->io().flags = IoFlag::Single;
  return indices;
}

} // namespace

bool isPerTask(Context &ctx, const VariableDecl &decl) {
  for (uint32_t id : {decl.id, decl.pointee->withoutArrays().id})
    for (const Decoration *at = ctx.module.decorations(id); at; at = at->next)
      if (at->kind() == spv::Decoration::PerTaskNV)
        return true;
  return false;
}

Part declarePerTask(Context &ctx, const VariableDecl &decl) {
  bool isOutput = decl.storage == spv::StorageClass::Output;
  if (!decl.pointee->block || decl.initializer || isOutput != (ctx.stage() == Stage::Task))
    fail(ctx.describe(decl.id), " is PerTaskNV, so it must be a block with no initializer that ",
         "a task shader writes or a mesh shader reads");
  Variable *variable = ctx.shader.createVariable(
      Mode::TaskPayload, ctx.types.ir(*decl.pointee, Flavor::LaidOut), ctx.module.name(decl.id));
  variable->setAccess(decl.access);
  variable->io().location = decl.io.location;
  return makeNode(ctx, decl, variable);
}

void translatePackedIndices(Context &ctx, Instruction inst) {
  Builder &b = ctx.builder;
  Instr *first = ctx.values.uint32(inst, 0), *packed = ctx.values.uint32(inst, 1);
  DerefInstr *array = b.derefVar(indicesOf(ctx));
  for (uint64_t i = 0; i < 4; ++i) {
    Instr *index = b.iand(b.ushr(packed, ctx.prologue.imm(8 * i)), ctx.prologue.imm(0xff));
    DerefInstr *element = b.derefArray(array, b.iadd(first, ctx.prologue.imm(i)));
    b.intrinsic(Intrinsic::store_deref, {element, index}, {1U});
  }
}

} // namespace spirnir::translator
