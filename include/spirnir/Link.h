// Matches the outputs of each stage with the inputs of the next, and shrinks what passes between.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

// clang-format off
/// `unread`: nothing reads it, but it stays, as built-ins and transform feedback do.
#define SPIRNIR_LINK_STATUSES(X) \
  X(Matched, "matched") X(Unread, "unread") X(Removed, "removed") X(NotWritten, "not_written") \
  X(TypeMismatch, "type_mismatch")
SPIRNIR_ENUM(LinkStatus, SPIRNIR_LINK_STATUSES)
// clang-format on

/// An input and the output that feeds it, or one of them alone. A removed variable can still be
/// asked for its name and type.
struct LinkedVarying {
  Slot slot;
  uint32_t component = 0;
  const Variable *output = nullptr;
  const Variable *input = nullptr;
  /// Without the array of vertices or primitives.
  const Type *outputType = nullptr;
  const Type *inputType = nullptr;
  LinkStatus status = LinkStatus::Matched;
};

/// Links two consecutive stages, before lower_io: gives both the tessellation modes of either, and
/// removes the varyings that the consumer does not read. Link a pipeline from its last stage to its
/// first, so that what one stage no longer needs goes from the one before it too.
///
/// False after errors, of which each mismatch is one; a mismatch leaves the shaders as they were.
/// The table, if one is given, gets a row for each varying, in order of slot.
SPIRNIR_API bool linkStages(Shader &producer, Shader &consumer, Diagnostics &diagnostics,
                            std::vector<LinkedVarying> *table = nullptr);

/// What linking found between two consecutive stages.
struct StageLink {
  const Shader *producer = nullptr;
  const Shader *consumer = nullptr;
  /// As linkStages() gives them: the varyings as they were declared, before packing.
  std::vector<LinkedVarying> varyings;
  /// The locations that the producer's outputs take, built-ins aside.
  uint32_t slotsBefore = 0, slotsAfter = 0;
};

/// Links consecutive stages of one pipeline, given in any order, before lower_io. Does linkStages()
/// on each pair and `driver` on each stage. Then carries constant and duplicate outputs into the
/// next stage, removes the components that nothing reads, and packs the rest into few locations. So
/// the shaders no longer fit any but each other. The first stage's inputs and the last one's
/// outputs stay as they are.
///
/// False after errors. After a mismatch nothing is packed, and the shaders can still be used; after
/// any other error they are fit only to be destroyed. `links` gets an entry for each pair, in
/// order.
SPIRNIR_API bool linkShaders(std::span<Shader *const> shaders, Diagnostics &diagnostics,
                             std::vector<StageLink> *links = nullptr);

} // namespace spirnir
