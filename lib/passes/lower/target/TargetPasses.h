// The lowerings that `backend` runs when the target asks for them. Each returns whether it changed
// the shader, and may fail(). They build any ALU op, and leave those to lower_alu.
#pragma once

#include "spirnir/Shader.h"
#include "target/Target.h"

namespace spirnir {

// These come before the other lowerings, since they work on derefs.
bool lowerIoToTemporaries(Shader &shader, const Target &target);
bool lowerIndirectDerefs(Shader &shader, const Target &target);
bool combineClipCullDistances(Shader &shader, const Target &target);
bool lowerTex(Shader &shader, const Target &target);

// These need lower_system_values first.
bool lowerComputeSystemValues(Shader &shader, const Target &target);
bool lowerSubgroups(Shader &shader, const Target &target);

// These need lower_explicit_io first.
bool mergeMemoryAccesses(Shader &shader, const Target &target);
bool splitMemoryAccesses(Shader &shader, const Target &target);

// These come last, since cleaning up undoes them.
bool rematerialize(Shader &shader, const Target &target);
bool sinkInstrs(Shader &shader, const Target &target);

} // namespace spirnir
