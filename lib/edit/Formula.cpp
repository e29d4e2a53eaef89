#include "edit/Formula.h"

namespace spirnir::formula {

Term compute(AluOp op, std::initializer_list<Source> srcs) {
  const AluInfo &entry = info(op);
  Builder *builder = nullptr;
  unsigned sharedSize = 0, position = 0;
  for (const Source &src : srcs) {
    if (src.term_.value && entry.srcs[position].bitSize == Operand::kShared)
      sharedSize = src.term_.bitSize();
    builder = builder ? builder : src.term_.builder;
    ++position;
  }
  assert(builder && "a formula needs a term");

  AluSrc values[4];
  position = 0;
  for (const Source &src : srcs) {
    const Operand &operand = entry.srcs[position];
    const unsigned size = operand.bitSize == Operand::kShared ? sharedSize : operand.bitSize;
    if (src.term_.value)
      values[position++] = src.term_.value;
    else if (operand.kind == Operand::Kind::Float || src.isReal_)
      values[position++] = builder->immFloat(src.number_, size);
    else
      values[position++] = builder->immInt(static_cast<int64_t>(src.number_), size);
  }
  return {builder, builder->alu(op, std::span(values, position))};
}

} // namespace spirnir::formula
