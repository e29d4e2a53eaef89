// Finds every error of a refused module, and what is left of it without them.
//
// Translation stops at its first error, and is fast because it never looks back. So this patches
// the instruction at fault in a copy of the module, and translates again. A patch keeps every
// offset: an OpUndef takes the place of a value, and an OpNop that of anything else. What then
// fails only because something is missing is patched in its turn, but is no error of its own.
//
// The patched module means something else than the original. It is only for people to look at, and
// nothing in the public API leads here.
#pragma once

#include "spirnir/Translate.h"

namespace spirnir::translator {

struct Context;

struct Salvage {
  /// A module whose entry points translate, as far as the options select them. Empty if there is
  /// none within the limit on tries.
  std::vector<uint32_t> words;
  /// By offset.
  Diagnostics errors;
  /// The word offsets of the instructions that were patched for want of another.
  std::vector<uint32_t> dependents;
};

Salvage salvage(std::optional<Environment> environment, std::span<const std::byte> module,
                const Options &options);

/// In a patched module, leaves an undef where the instruction stood, for a dump to mark, and
/// returns it. In any other module, it does nothing and returns null.
Instr *markPatch(Context &ctx, unsigned bitSize = 1, unsigned numComponents = 1);

} // namespace spirnir::translator
