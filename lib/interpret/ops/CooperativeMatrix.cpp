// Cooperative matrices of subgroup scope. The elements, row by row, are dealt out to the lanes in
// turn, and each lane keeps its share in its own copy of the variable.
#include "interpret/ops/Elements.h"

namespace spirnir::interpret {
namespace {

/// A source of the instruction that is a matrix.
class Matrix {
public:
  Matrix(Wave &wave, const DerefInstr *deref)
      : wave_(wave), machine_(wave.machine()), deref_(deref) {
    if (shape().scope != Scope::Subgroup)
      fail("the interpreter cannot run cooperative matrices of ", shape().scope, " scope");
  }

  const CooperativeMatrixInfo &shape() const { return deref_->type()->cooperativeMatrix(); }
  const Type *scalar() const { return deref_->type()->element(); }
  unsigned bitSize() const { return scalar()->bitSize(); }
  uint32_t share() const { return machine_.layoutOf(deref_->mode()).share(deref_->type()); }

  uint64_t own(unsigned lane, uint64_t index) const {
    return wave_.load(address(lane, index), bitSize(), lane);
  }
  void setOwn(unsigned lane, uint64_t index, uint64_t bits) const {
    wave_.store(address(lane, index), bits, bitSize(), lane);
  }
  uint64_t at(uint32_t row, uint32_t column) const {
    if (row >= shape().rows || column >= shape().columns)
      fail("the sizes of the matrices do not fit each other");
    uint32_t element = row * shape().columns + column;
    return own(element % lanes(), element / lanes());
  }

  /// Sets each active lane's share to `compute(lane, index)`.
  template <class Compute> void fillShares(Compute compute) const {
    wave_.forEachLane([&](unsigned lane) {
      for (uint32_t i = 0; i < share(); ++i)
        setOwn(lane, i, compute(lane, i));
    });
  }
  /// Calls `visit(row, column)` for each element, which needs the whole subgroup.
  template <class Visit> void forEachElement(Visit visit) const {
    if (wave_.active() != lanesBelow(lanes()))
      fail("a cooperative matrix needs all ", lanes(), " invocations of the subgroup");
    for (uint32_t row = 0; row < shape().rows; ++row)
      for (uint32_t column = 0; column < shape().columns; ++column)
        visit(row, column);
  }
  /// Sets each element to `compute(row, column)`, which may read the old ones.
  template <class Compute> void fill(Compute compute) const {
    const uint64_t count = uint64_t{share()} * lanes();
    machine_.budget.allocate(count, sizeof(uint64_t));
    std::vector<uint64_t> elements;
    forEachElement(
        [&](uint32_t row, uint32_t column) { elements.push_back(compute(row, column)); });
    elements.resize(count);
    fillShares([&](unsigned lane, uint32_t index) { return elements[index * lanes() + lane]; });
    machine_.budget.release(count * sizeof(uint64_t));
  }

private:
  uint32_t lanes() const { return machine_.grid.subgroupSize; }
  Pointer address(unsigned lane, uint64_t index) const {
    machine_.budget.step();
    if (index >= share())
      fail("out of bounds: element ", index, " of the ", share(), " that an invocation holds");
    return Memory::advance(wave_.target(deref_, lane), index, bytesOf(bitSize()));
  }

  Wave &wave_;
  Machine &machine_;
  const DerefInstr *deref_;
};

/// The order and the precision of the sums are the implementation's: here, doubles in order.
void multiplyAdd(const Matrix &result, const Matrix &a, const Matrix &b, const Matrix &c,
                 Flags<MulAddFlag> flags) {
  auto sumWith = [&](auto read, uint32_t row, uint32_t column) {
    auto total = read(c.at(row, column), c.scalar(), flags.has(MulAddFlag::SignedC));
    for (uint32_t k = 0; k < a.shape().columns; ++k)
      total += read(a.at(row, k), a.scalar(), flags.has(MulAddFlag::SignedA)) *
               read(b.at(k, column), b.scalar(), flags.has(MulAddFlag::SignedB));
    return total;
  };
  auto wrapping = [](uint64_t bits, const Type *scalar, bool isSigned) {
    return static_cast<__uint128_t>(extend(bits, scalar, isSigned));
  };
  result.fill([&](uint32_t row, uint32_t column) {
    if (isFloat(result.scalar()))
      return encode(sumWith(decode, row, column), result.scalar(), flags);
    return narrow(static_cast<__int128_t>(sumWith(wrapping, row, column)), result.scalar(), flags);
  });
}

/// Floats that no ALU op reads are worked on as 32-bit ones.
uint64_t apply(AluOp op, const Type *scalar, uint64_t a, uint64_t b, FloatControls controls) {
  const AluInfo &entry = info(op);
  const unsigned bits = scalar->bitSize();
  if (entry.result.components != Operand::kShared || entry.result.bitSize != Operand::kShared ||
      (entry.result.kind == Operand::Kind::Float && !isFloat(scalar)))
    fail("the interpreter cannot apply ", op, " to this cooperative matrix");
  if (scalar->scalarKind() <= ScalarKind::Float)
    return evaluate(op, bits, 1, {{{a}, {b}}}, controls)[0];
  const Type *wide = Type::get(ScalarKind::Float, 32);
  Components srcs[] = {{convert(a, scalar, wide, {})}, {convert(b, scalar, wide, {})}};
  return convert(evaluate(op, 32, 1, srcs, controls)[0], wide, scalar, {});
}

/// ARM's layouts have blocks of 4 rows of 16 bytes. The blocks of a group take turns, a word each.
uint64_t offsetInBlocks(const Matrix &matrix, bool blocksByColumn, uint64_t groupSize, uint32_t row,
                        uint32_t column) {
  constexpr uint64_t kRows = 4, kRowBytes = 16, kWord = 4;
  uint64_t size = bytesOf(matrix.bitSize()), inRow = column * size;
  if (groupSize == 0 || (size > kWord && groupSize > 1))
    fail("the interpreter cannot interleave ", groupSize, " blocks of ", size, "-byte elements");
  uint64_t blocksDown = matrix.shape().rows / kRows;
  uint64_t blocksAcross = matrix.shape().columns * size / kRowBytes;
  uint64_t block = blocksByColumn ? inRow / kRowBytes * blocksDown + row / kRows
                                  : row / kRows * blocksAcross + inRow / kRowBytes;
  uint64_t inBlock = row % kRows * kRowBytes + inRow % kRowBytes;
  uint64_t inGroup = (inBlock / kWord * groupSize + block % groupSize) * kWord + inBlock % kWord;
  return block / groupSize * groupSize * kRows * kRowBytes + inGroup;
}

/// Where an element lies in memory, for a load or a store whose pointer is the given source.
Pointer addressInMemory(Wave &wave, const IntrinsicInstr &instr, unsigned position,
                        const Matrix &matrix, uint32_t row, uint32_t column) {
  auto layout = instr.attr<MatrixLayout>(Attr::MatrixLayout);
  const DerefInstr *pointer = instr.deref(position);
  if (layout == MatrixLayout::RowBlockedInterleaved ||
      layout == MatrixLayout::ColumnBlockedInterleaved)
    return Memory::advance(wave.target(pointer, 0),
                           offsetInBlocks(matrix, layout == MatrixLayout::ColumnBlockedInterleaved,
                                          wave.scalar(instr.src(2), 0), row, column));
  if (layout == MatrixLayout::ColumnMajor)
    std::swap(row, column);
  uint64_t unit = wave.machine().layoutOf(pointer->mode()).size(pointer->type());
  uint64_t rowsBefore = wave.scalar(instr.src(2), 0) * row;
  Pointer start =
      Memory::advance(wave.target(pointer, 0), rowsBefore, unit ? unit : bytesOf(matrix.bitSize()));
  return Memory::advance(start, column, bytesOf(matrix.bitSize()));
}

} // namespace

bool runCooperativeMatrix(Wave &wave, const IntrinsicInstr &instr) {
  Machine &machine = wave.machine();
  const auto flags = instr.flagsAttr<MulAddFlag>(Attr::MulAddFlags);
  auto matrix = [&](unsigned position) { return Matrix(wave, instr.deref(position)); };
  auto operand = [&](unsigned position, unsigned lane) {
    return wave.scalar(instr.src(position), lane);
  };
  using enum Intrinsic;
  switch (instr.op()) {
  case cmat_construct:
    matrix(0).fillShares([&](unsigned lane, uint32_t) { return operand(1, lane); });
    break;
  case cmat_load:
    matrix(0).fill([&](uint32_t row, uint32_t column) {
      return wave.load(addressInMemory(wave, instr, 1, matrix(0), row, column), matrix(0).bitSize(),
                       0);
    });
    break;
  case cmat_store:
    matrix(1).forEachElement([&](uint32_t row, uint32_t column) {
      wave.store(addressInMemory(wave, instr, 0, matrix(1), row, column), matrix(1).at(row, column),
                 matrix(1).bitSize(), 0);
    });
    break;
  case cmat_length:
    wave.define(instr, [&](unsigned) { return Components{matrix(0).share()}; });
    break;
  case cmat_muladd: multiplyAdd(matrix(0), matrix(1), matrix(2), matrix(3), flags); break;
  case cmat_unary_op:
  case cmat_binary_op:
  case cmat_scalar_op:
    matrix(0).fillShares([&](unsigned lane, uint32_t index) {
      uint64_t second = instr.op() == cmat_unary_op    ? 0
                        : instr.op() == cmat_scalar_op ? operand(2, lane)
                                                       : matrix(2).own(lane, index);
      return apply(instr.attr<AluOp>(Attr::AluOp), matrix(1).scalar(), matrix(1).own(lane, index),
                   second, machine.floatControls);
    });
    break;
  case cmat_convert:
    matrix(0).fillShares([&](unsigned lane, uint32_t index) {
      return convert(matrix(1).own(lane, index), matrix(1).scalar(), matrix(0).scalar(), flags);
    });
    break;
  case cmat_bitcast:
    matrix(0).fillShares([&](unsigned lane, uint32_t index) { return matrix(1).own(lane, index); });
    break;
  case cmat_transpose:
    matrix(0).fill([&](uint32_t row, uint32_t column) { return matrix(1).at(column, row); });
    break;
  case cmat_extract:
    wave.define(instr,
                [&](unsigned lane) { return Components{matrix(0).own(lane, operand(1, lane))}; });
    break;
  case cmat_insert:
    matrix(0).fillShares([&](unsigned lane, uint32_t index) {
      return index == operand(3, lane) ? operand(1, lane) : matrix(2).own(lane, index);
    });
    break;
  default: return false;
  }
  return true;
}

} // namespace spirnir::interpret
