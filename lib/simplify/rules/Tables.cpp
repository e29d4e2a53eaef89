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

// For an op of one component these two are sure. The pattern's own match decides for a vector.
inline bool mayBeSame(const Use &a, const Use &b) {
  return a.value() == b.value() && (a.swizzle()[0] == b.swizzle()[0] ||
                                    a.user()->numComponents() > 1 || b.user()->numComponents() > 1);
}

inline bool mayBe(const Use &use, const Literal &literal) {
  const auto *constant = cast<LoadConstInstr>(use.value());
  return constant->value(use.swizzle()[0]) == literal.at(constant->bitSize()) ||
         (constant->numComponents() > 1 && use.user()->numComponents() > 1);
}

} // namespace

#include "simplify/RuleTables.inc"

} // namespace spirnir::rules
