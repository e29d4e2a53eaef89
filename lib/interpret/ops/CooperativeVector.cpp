// Cooperative vectors, one invocation at a time. The two optimal layouts are the implementation's:
// here, rows with nothing between them. So are the sums: here, doubles in order.
#include "interpret/ops/Elements.h"
#include "ir/Vendor.h"

#include <cmath>

namespace spirnir::interpret {
namespace {

class VectorRunner {
public:
  VectorRunner(Wave &wave, const IntrinsicInstr &instr, unsigned lane)
      : wave_(wave), instr_(instr), lane_(lane) {}

  void load() const {
    Numbers to = vector(0), from = bytes(1, to.type);
    for (uint32_t i = 0; i < length(0); ++i)
      set(to, i, get(from, i));
  }

  void store() const {
    Numbers from = vector(2), to = bytes(0, from.type);
    for (uint32_t i = 0; i < length(2); ++i)
      set(to, i, get(from, i));
  }

  void accumulate() const {
    Numbers from = vector(2), to = bytes(0, from.type);
    for (uint32_t i = 0; i < length(2); ++i)
      add(to, i, real(from, i));
  }

  void accumulateOuter() const {
    Numbers a = vector(3), b = vector(4);
    for (uint32_t row = 0; row < length(3); ++row)
      for (uint32_t column = 0; column < length(4); ++column)
        add(weight(0, row, column, length(3), length(4)), 0, real(a, row) * real(b, column));
  }

  void multiply() const {
    Numbers result = vector(0);
    const uint32_t rows = length(0), columns = instr_.attr(Attr::Columns);
    const Type *inputType = typeOf(Attr::InputType);
    for (uint32_t row = 0; row < rows; ++row) {
      auto sumWith = [&](auto read) {
        auto total = read(0, inputType);
        if (instr_.hasAttr(Attr::BiasType))
          total = read(get(bytes(5, typeOf(Attr::BiasType)), row), typeOf(Attr::BiasType));
        for (uint32_t column = 0; column < columns; ++column) {
          Numbers at = weight(2, row, column, rows, columns);
          total += read(get(at, 0), at.type) * read(input(column), inputType);
        }
        return total;
      };
      auto wrapping = [](uint64_t bits, const Type *type) {
        return static_cast<uint64_t>(extend(bits, type, isSignedType(type)));
      };
      set(result, row,
          isFloat(result.type) ? encode(sumWith(realOf), result.type, {})
                               : narrow(sumWith(wrapping), result.type, {}));
    }
  }

private:
  struct Numbers {
    Pointer start;
    const Type *type;
  };

  static bool isSignedType(const Type *type) { return type->scalarKind() == ScalarKind::Int; }
  static double realOf(uint64_t bits, const Type *type) {
    return decode(bits, type, isSignedType(type));
  }
  const Type *typeOf(Attr attr) const { return scalarOf(instr_.attr<ComponentType>(attr)); }
  uint32_t length(unsigned position) const { return instr_.deref(position)->type()->length(); }

  Numbers vector(unsigned position) const {
    const DerefInstr *array = instr_.deref(position);
    return {wave_.target(array, lane_), array->type()->element()};
  }
  /// The sources at the position and after it.
  Numbers bytes(unsigned position, const Type *type) const {
    auto offset = static_cast<int64_t>(wave_.scalar(instr_.src(position + 1), lane_));
    return {Memory::advance(wave_.target(instr_.deref(position), lane_), offset), type};
  }
  Numbers weight(unsigned position, uint32_t row, uint32_t column, uint32_t rows,
                 uint32_t columns) const {
    Numbers matrix = bytes(position, typeOf(Attr::MatrixType));
    auto layout = instr_.attr<WeightLayout>(Attr::WeightLayout);
    if ((layout == WeightLayout::ColumnMajor) != (instr_.attr(Attr::Transpose) != 0)) {
      std::swap(row, column);
      columns = rows;
    }
    uint64_t stride = layout <= WeightLayout::ColumnMajor
                          ? wave_.scalar(instr_.src(position + 2), lane_)
                          : uint64_t{columns} * bytesOf(matrix.type->bitSize());
    matrix.start = Memory::advance(matrix.start, row, stride);
    return {placeOf(matrix, column), matrix.type};
  }

  Pointer placeOf(Numbers numbers, uint32_t index) const {
    wave_.machine().budget.step();
    return Memory::advance(numbers.start, index, bytesOf(numbers.type->bitSize()));
  }
  uint64_t get(Numbers numbers, uint32_t index) const {
    return wave_.load(placeOf(numbers, index), numbers.type->bitSize(), lane_);
  }
  double real(Numbers numbers, uint32_t index) const {
    return realOf(get(numbers, index), numbers.type);
  }
  void set(Numbers numbers, uint32_t index, uint64_t bits) const {
    wave_.store(placeOf(numbers, index), bits, numbers.type->bitSize(), lane_);
  }
  void add(Numbers numbers, uint32_t index, double term) const {
    set(numbers, index, encode(real(numbers, index) + term, numbers.type, {}));
  }

  /// As the input's interpretation has it: rounded to nearest, and saturated to an integer or FP8.
  uint64_t input(uint32_t column) const {
    Numbers from = vector(1);
    if (isPacked(instr_.attr<ComponentType>(Attr::InputType)))
      return get(from, column / 4) >> column % 4 * 8 & 0xff;
    const Type *to = typeOf(Attr::InputType);
    bool isSigned = instr_.flagsAttr<MulAddFlag>(Attr::MulAddFlags).has(MulAddFlag::SignedB);
    Flags<MulAddFlag> saturated = MulAddFlag::Saturate;
    if (isSignedType(to))
      saturated |= MulAddFlag::SignedResult;
    if (!isFloat(from.type) && !isFloat(to))
      return narrow(extend(get(from, column), from.type, isSigned), to, saturated);
    double value = decode(get(from, column), from.type, isSigned);
    if (!isFloat(to))
      return std::isnan(value) ? 0
                               : narrow(static_cast<__int128_t>(
                                            std::nearbyint(std::clamp(value, -0x1p64, 0x1p64))),
                                        to, saturated);
    if (to->bitSize() == 8) {
      double largest = to->scalarKind() == ScalarKind::FloatE4M3 ? 448 : 57344;
      value = std::clamp(value, -largest, largest);
    }
    return encode(value, to, {});
  }

  Wave &wave_;
  const IntrinsicInstr &instr_;
  unsigned lane_;
};

} // namespace

bool runCooperativeVector(Wave &wave, const IntrinsicInstr &instr) {
  auto run = [&](void (VectorRunner::*work)() const) {
    wave.forEachLane([&](unsigned lane) { (VectorRunner(wave, instr, lane).*work)(); });
    return true;
  };
  using enum Intrinsic;
  switch (instr.op()) {
  case cvec_load: return run(&VectorRunner::load);
  case cvec_store: return run(&VectorRunner::store);
  case cvec_matmul:
  case cvec_matmul_add: return run(&VectorRunner::multiply);
  case cvec_accumulate: return run(&VectorRunner::accumulate);
  case cvec_accumulate_outer: return run(&VectorRunner::accumulateOuter);
  default: return false;
  }
}

} // namespace spirnir::interpret
