// Restores the rule that a definition dominates its uses.
#pragma once

#include "analysis/Cfg.h"

namespace spirnir {

/// The first use that its definition does not dominate, or null.
const Use *findUndominatedUse(const Function &function, Arena &scratch);

/// After paths were added around definitions: gives each use that its definition no longer
/// dominates a phi, undefined on the new paths. Derefs are rebuilt at the use instead. Definitions
/// must still precede their uses in program order. Returns whether anything changed.
bool repairDominance(Function &function, Arena &scratch);

} // namespace spirnir
