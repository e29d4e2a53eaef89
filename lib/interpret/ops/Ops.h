// What the instructions do that have no quicker form in the decoded code.
#pragma once

#include "interpret/Wave.h"

namespace spirnir::interpret {

void runInstr(Wave &wave, const Instr &instr);
void runTex(Wave &wave, const TexInstr &tex);
/// A deref that steps from buffer to buffer.
void selectBuffer(Wave &wave, const DerefInstr &deref);

/// Each of these runs the intrinsic if it is of its family, and says whether it was.
bool runMemory(Wave &wave, const IntrinsicInstr &instr);
bool runImage(Wave &wave, const IntrinsicInstr &instr);
bool runCrossLane(Wave &wave, const IntrinsicInstr &instr);
bool runCooperativeMatrix(Wave &wave, const IntrinsicInstr &instr);
bool runCooperativeVector(Wave &wave, const IntrinsicInstr &instr);
bool runLowered(Wave &wave, const IntrinsicInstr &instr);

/// What an atomic leaves in place of the old value; empty if it writes nothing. Its data are the
/// last source, or for one that has no atomic_op, a compare and swap, the last two.
std::optional<Components> atomicUpdate(Wave &wave, const IntrinsicInstr &instr, unsigned lane,
                                       const Components &old);
/// Does such an atomic on memory, and gives the old value.
Components runAtomic(Wave &wave, const IntrinsicInstr &instr, unsigned lane, Pointer at);

} // namespace spirnir::interpret
