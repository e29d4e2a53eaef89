// The rule table as utils/rules/compile_rules.py compiles it. docs/rules.md describes the language.
#pragma once

#include "spirnir/Builder.h"

namespace spirnir::rules {

/// A bit size, or from here on the index of one that the pattern leaves open.
using SizeRef = uint8_t;
inline constexpr SizeRef kOpenSize = 128;
inline constexpr unsigned kMaxOpenSizes = 3, kMaxVariables = 4, kMaxPatternOps = 4, kMaxSlots = 128;

/// A pattern is its nodes in preorder.
struct PatternNode {
  enum Kind : uint8_t {
    Op,
    SoleOp, ///< One that has no other use.
    Variable,
    Constant,
    Splat, ///< A constant that is the same in every component.
    Same,  ///< A variable that has been met before.
    Literal,
    Undef,
  };
  Kind kind;
  SizeRef size;
  AluOp op;
  uint16_t index; ///< Of the variable or literal.
};

/// Makes one value of the right side. The slots are the variables, then the steps.
struct Step {
  enum Kind : uint8_t {
    Op,
    Convert, ///< The op of the same family that gives the step's size.
    Literal,
    Computed,
  };
  Kind kind;
  SizeRef size;
  SizeRef sharedSize; ///< Of the op's unsized operands.
  AluOp op;
  uint8_t srcs[4];
  uint16_t index; ///< Of the literal or computation.
};

struct Literal {
  uint64_t encodings[3];

  uint64_t at(unsigned bitSize) const {
    return encodings[bitSize / 32] & UINT64_MAX >> (64 - bitSize);
  }
};

/// A rule or a definition.
struct Rule {
  Flags<InstrFlag> needs;
  uint16_t firstNode; ///< Of its pattern as written.
  uint16_t firstStep;
  uint16_t condition; ///< 0 for none.
  uint8_t numSteps;
  uint8_t numVariables;
  uint8_t result;                   ///< A slot.
  SizeRef sharedSize;               ///< Of the root's unsized operands.
  uint8_t openSizes[kMaxOpenSizes]; ///< For each, the sum of the sizes that it may take.
  bool readsFloats;
  bool makesExact; ///< Its steps depend on how each of them rounds.
};

/// One order of the commutative sources of a rule's left side.
struct Pattern {
  uint16_t rule;
  uint16_t firstNode;
};

extern const Rule kRules[];
extern const PatternNode kPatternNodes[];
extern const Step kSteps[];
extern const Literal kLiterals[];

inline std::span<const Step> stepsOf(const Rule &rule) {
  return {kSteps + rule.firstStep, rule.numSteps};
}

using PatternSet = __uint128_t;

/// The patterns that an instruction's op, and what makes each of its sources, leave possible.
struct Candidates {
  const Pattern *patterns = nullptr;
  PatternSet set = 0;
};
Candidates candidatesFor(const AluInstr &alu);

/// As indices of rules, the best first.
std::span<const uint16_t> definitionsOf(AluOp op);

/// The bit sizes of one use of a rule.
struct Sizes {
  uint8_t open[kMaxOpenSizes] = {};

  unsigned operator[](SizeRef size) const {
    return size >= kOpenSize ? open[size - kOpenSize] : size;
  }
};

/// The op of a step that has one.
AluOp opOf(const Step &step, Sizes sizes);

} // namespace spirnir::rules
