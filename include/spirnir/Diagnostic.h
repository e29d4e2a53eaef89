// What the library says about its input. It never prints and never exits.
#pragma once

#include "spirnir/Api.h"

#include <string>
#include <vector>

namespace spirnir {

enum class Severity : uint8_t {
  Warning, ///< The input is invalid, but its meaning is plain.
  Error,   ///< The input is refused.
};

/// The strings may hold any bytes that the input's names do: escape them for a terminal.
struct Diagnostic {
  Severity severity = Severity::Error;
  /// The culprits, by ID and name, and the rule broken.
  std::string message;
  /// Of the SPIR-V instruction, in bytes from the start of the module; zero when there is none.
  size_t byteOffset = 0;
  /// Of that instruction, as "OpLoad"; empty when there is none.
  std::string opcode;
  /// The place in the shader's source or in IR text, from 1; zero when unknown.
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
};

using Diagnostics = std::vector<Diagnostic>;

/// Bounds on the work that an input can ask for. Past one comes an error that names it.
struct Limits {
  /// "module-bytes": the size of a module or of IR text.
  uint32_t moduleBytes = 256U << 20;
  /// "id-bound": SPIR-V's universal limit.
  uint32_t idBound = 4'194'304;
  /// "type-nesting": arrays, structs and logical pointers inside one another.
  uint32_t typeNesting = 512;
  /// "control-flow-nesting": ifs and loops inside one another. A switch counts twice.
  uint32_t controlFlowNesting = 4096;
  /// "aggregate-elements": the vectors, in all, that one translation or pass may take arrays and
  /// structs apart into, beyond those that the input spells out.
  uint32_t aggregateElements = 1U << 19;
  /// "instructions": what inlining or lowering may grow a shader to.
  uint32_t instructions = 1U << 21;
  /// "memory-bytes": a shader's IR, and apart from that the working memory of one step.
  size_t memoryBytes = size_t{640} << 20;
};

} // namespace spirnir
