// A random program: functions that are graphs of blocks of SPIR-V instructions, over a few types.
//
// Shape.cpp draws each function's graph, Code.cpp fills the blocks with the help of Arithmetic.cpp
// and Accesses.cpp, Oracle.cpp works out the result by following the graph's edges, and Encode.cpp
// writes the module. None of them uses the IR, so they share no fault with what they test.
#pragma once

#include "spirv/Grammar.h"

#include <array>
#include <deque>
#include <optional>
#include <random>
#include <span>
#include <vector>

namespace spirnir::stress {

using Id = uint32_t;
using spv::Op;

/// The IDs that every program has.
enum FixedId : Id {
  kBool = 1,
  kUint,
  kPair,   ///< uvec2
  kRecord, ///< struct { uint; uint[2]; }
  kVoid,
  kArray,
  kBallot,
  kWords,
  kBlock,
  kBlockPointer,
  kBufferPointer,
  kInputPointer,
  kEntryType,
  kLane,   ///< An input that numbers the invocations.
  kBuffer, ///< Laid out as below.
  kArrayLength,
  kGlsl,
  kFloat,
  kTableLength,
  kTable, ///< uint[kTableWords]
  kLocalTablePointer,
  kPrivateTablePointer,
  kSharedLength,
  kSharedWords,
  kSharedWordsPointer,
  kSharedPointer,
  kShared, ///< Only in compute shaders: kOwnWords for each invocation.
  kInputTablePointer,
  kInputTable, ///< Only in fragment shaders, as is the output.
  kOutputPairPointer,
  kOutputPointer,
  kOutput,
  kFirstDerived,
};
inline constexpr Id kDataTypes[] = {kBool, kUint, kPair, kRecord};
constexpr Id localPointerTo(Id type) { return kFirstDerived + type; }
constexpr Id privatePointerTo(Id type) { return localPointerTo(kVoid) + type; }
/// Every function but the entry point takes these.
inline constexpr Id kParamTypes[] = {kUint, kRecord, localPointerTo(kRecord)};
constexpr Id functionReturning(Id type) { return privatePointerTo(kVoid) + type; }
inline constexpr Id kFirstFree = functionReturning(kVoid) + 1;

inline constexpr uint32_t kLanes = 4, kTableWords = 6;
/// The buffer holds a result for each invocation, then a digest of the ballots that each has seen,
/// then some words for each to work in.
inline constexpr uint32_t kOwnWords = 4, kFirstBallot = kLanes, kFirstOwnWord = 2 * kLanes,
                          kBufferWords = kFirstOwnWord + kLanes * kOwnWords;
/// A fragment's output has two words.
inline constexpr uint32_t kOutputWords = 2;
constexpr uint32_t inputWord(uint32_t lane, uint32_t index) { return 1000 * lane + 7 * index; }

struct Inst {
  Op op = Op::Nop;
  Id type = 0, result = 0;
  std::vector<uint32_t> operands;
};

struct Node {
  Id label = 0;
  std::vector<Inst> phis, code;
  Inst merge;
  /// A branch's condition or selector is left as 0 until the code is drawn.
  Inst terminator;
  std::vector<Node *> predecessors;
  /// The counters of its routine that it sets to their start, steps, and tests. A test leaves the
  /// loop by its second target.
  std::optional<uint32_t> resets, steps, tests;
  bool onlyDiscards = false; ///< By its terminator, or else by a demote.
};

struct Routine {
  Id id = 0, returnType = kVoid;
  std::vector<Id> params;
  std::deque<Node> nodes;
  /// The order of the module, which has each block after those that dominate it.
  std::vector<Node *> order;
  uint32_t numCounters = 0;
};

struct Program {
  bool isFragment = false; ///< It may then be killed.
  std::vector<Inst> globals;
  std::deque<Routine> routines; ///< Callees first, so the last is the entry point.
  Id bound = kFirstFree;
};

/// The same numbers on every host, which the standard's distributions do not promise.
class Random {
public:
  explicit Random(uint64_t seed) : engine_(seed) {}
  uint32_t word() { return static_cast<uint32_t>(engine_()); }
  uint32_t below(size_t bound) { return word() % bound; }
  bool oneIn(uint32_t odds) { return below(odds) == 0; }
  template <class List> auto among(const List &list) { return list[below(std::size(list))]; }

private:
  std::mt19937_64 engine_;
};

void drawShape(Program &program, Routine &routine, Random &random);
void drawCode(Program &program, Random &random);
/// One to three routines, by the two functions above.
Program drawProgram(Random &random);

/// An op on words that has no other input; empty for any other op. For OpExtInst, the first two
/// words are the set and the instruction.
std::optional<uint32_t> computeWord(Op op, std::span<const uint32_t> words);

/// The buffer, and then each invocation's output, or zeros where it has none.
using Results = std::array<uint32_t, kBufferWords + kLanes * kOutputWords>;
/// What the invocations leave in a buffer of zeros, but for the ballots. Empty if one of them runs
/// too long.
std::optional<Results> workOut(const Program &program);

std::vector<uint32_t> encode(const Program &program);

} // namespace spirnir::stress
