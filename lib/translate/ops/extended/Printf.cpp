// printf takes room in a buffer with one atomic, and writes a record of words there, which the host
// formats. ir/Kernels.h has the layout. The format, and each string that is an argument, must be
// known now: they go into the shader's table.
#include "ir/Kernels.h"
#include "translate/memory/Pointers.h"
#include "translate/ops/extended/ExtendedInstructions.h"
#include "translate/values/CountedLoop.h"
#include "translate/values/WideVectors.h"

#include <cstddef>

namespace spirnir::translator {

namespace {

/// The index of the string that a pointer leads to; kNone if that is no string constant.
uint32_t stringOf(Context &ctx, DerefInstr *pointer) {
  uint64_t start = 0;
  bool isFirstMember = false; // Of a variable with padding.
  for (; pointer && pointer->derefKind() != DerefKind::Var; pointer = pointer->parent()) {
    ctx.values.expand(1);
    isFirstMember = pointer->derefKind() == DerefKind::Struct && pointer->member() == 0;
    if (pointer->numSrcs() < 2)
      continue;
    const auto *index = dyn_cast<LoadConstInstr>(pointer->arrayIndex());
    if (!index || (index->value() && pointer->type()->bitSize() != 8))
      return kNone;
    start += index->value();
  }
  if (!pointer || pointer->mode() != Mode::Constant)
    return kNone;
  const Type *type = pointer->type();
  const Constant *bytes = pointer->variable()->initializer();
  if (type->is(TypeKind::Struct) && isFirstMember) {
    type = type->child(0);
    bytes = bytes->isZero() ? bytes : bytes->elements()[0];
  }
  if (!type->is(TypeKind::Array) || type->element() != Type::get(ScalarKind::Uint, 8) ||
      start >= type->length())
    return kNone;
  std::string text;
  for (size_t i = start; i < bytes->elements().size(); ++i) {
    const Constant *byte = bytes->elements()[i];
    if (byte->isZero() || byte->components()[0] == 0)
      break;
    text += static_cast<char>(byte->components()[0]);
  }
  ctx.values.expand(text.size() / 8);
  return ctx.kernel.printfString(*pointer->variable(), static_cast<uint32_t>(start), text);
}

void appendWords(Context &ctx, ArenaVector<Instr *> &words, AluSrc component) {
  Builder &b = ctx.builder;
  if (component.value->bitSize() < 64) {
    words.push(b.convert(b.materialize(component), ScalarKind::Uint, ScalarKind::Uint, 32));
    return;
  }
  Instr *halves = b.unpack_64_2x32(component);
  for (unsigned i = 0; i < 2; ++i)
    words.push(b.materialize(channel(halves, i)));
}

void appendArgument(Context &ctx, ArenaVector<Instr *> &words, Instruction inst, uint32_t operand) {
  using Kind = PrintfArgument::Kind;
  auto describe = [&](Kind kind, unsigned bitSize, uint32_t components) {
    words.push(ctx.prologue.imm(
        PrintfArgument{kind, static_cast<uint8_t>(bitSize), static_cast<uint8_t>(components)}
            .word()));
  };
  const SpvType &type = ctx.values.typeOf(inst, operand);
  if (type.is(SpvType::Kind::Pointer)) {
    DerefInstr *pointer = toDeref(ctx, pointerOperand(ctx, inst, operand));
    uint32_t string = stringOf(ctx, pointer);
    describe(string == kNone ? Kind::Integer : Kind::String, string == kNone ? kPointerBits : 32,
             1);
    return appendWords(ctx, words, string == kNone ? pointer : ctx.prologue.imm(string));
  }
  Shape shape = pieceType(type).shape;
  if ((shape.number != Number::Integer && shape.number != Number::Float) || widthOf(type) > 16)
    fail("printf cannot print ", ctx.describe(inst[operand]));
  describe(shape.number == Number::Float ? Kind::Float : Kind::Integer, shape.bitSize,
           widthOf(type));
  for (Instr *piece : piecesOf(ctx, inst, operand, type, shape.number))
    for (unsigned i = 0; i < piece->numComponents(); ++i)
      appendWords(ctx, words, channel(piece, i));
}

} // namespace

void translatePrintf(Context &ctx, Instruction inst) {
  requireNesting(ctx, 1);
  uint32_t format = stringOf(ctx, toDeref(ctx, pointerOperand(ctx, inst, kFirstArgument)));
  if (format == kNone)
    fail("the format of printf, ", ctx.describe(inst[kFirstArgument]),
         ", must be a string constant");
  ArenaVector<Instr *> words(ctx.scratch);
  words.push(nullptr);
  words.push(ctx.prologue.imm(format));
  for (uint32_t operand = kFirstArgument + 1; inst.has(operand); ++operand)
    appendArgument(ctx, words, inst, operand);
  Instr *size = words[0] = ctx.prologue.imm(words.size() * 4);

  Builder &b = ctx.builder;
  const Type *word = Type::get(ScalarKind::Uint, 32);
  DerefInstr *buffer =
      b.derefCast(ctx.kernel.printfBuffer(), Mode::Global, ctx.shader.types().array(word, 0, 4), 4);
  auto field = [&](size_t offset) { return b.derefArray(buffer, ctx.prologue.imm(offset / 4)); };
  Instr *start = b.intrinsic(Intrinsic::deref_atomic, {field(offsetof(PrintfHeader, used)), size},
                             {AtomicOp::IAdd, Flags<Access>(), Scope::Device});
  Instr *end = b.uadd_sat(start, size);
  Instr *fits = b.uge(b.load(field(offsetof(PrintfHeader, capacity))), end);
  If *room = b.pushIf(fits);
  Instr *first = b.ushr(start, ctx.prologue.imm(2));
  for (size_t i = 0; i < words.size(); ++i)
    b.store(b.derefArray(buffer, b.iadd(first, ctx.prologue.imm(sizeof(PrintfHeader) / 4 + i))),
            words[i]);
  b.pop(room);
  Instr *success = ctx.prologue.imm(0);
  defineInteger(ctx, inst, b.bcsel(fits, success, ctx.prologue.imm(UINT32_MAX)), ScalarKind::Int);
}

} // namespace spirnir::translator
