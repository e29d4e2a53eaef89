// The compiled rule table.
#include "simplify/rules/Match.h"

#include <cmath>

namespace spirnir::rules {
namespace {

// What makes a source: an ALU op's number, or one of these.
constexpr unsigned kConstantKey = 256 + static_cast<unsigned>(InstrKind::LoadConst);
constexpr unsigned kUndefKey = 256 + static_cast<unsigned>(InstrKind::Undef);

constexpr unsigned keyOf(AluOp op) { return static_cast<unsigned>(op); }
inline unsigned keyOf(const Instr *value) {
  return isa<AluInstr>(value) ? keyOf(cast<AluInstr>(value)->op())
                              : 256 + static_cast<unsigned>(value->kind());
}

constexpr PatternSet patternSet(uint64_t high, uint64_t low) {
  return PatternSet{high} << 64 | low;
}

} // namespace

#include "simplify/RuleTables.inc"

} // namespace spirnir::rules
