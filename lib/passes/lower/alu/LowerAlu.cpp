// lower_alu: leaves only the ALU ops that the target has. The rule table defines those that work by
// components; lower_alu_to_scalar defines the dot products and the packing ops, and lowerMath()
// the functions that need OpenCL's precision.
#include "ir/Evaluate.h"
#include "passes/lower/LowerPasses.h"
#include "passes/lower/Rewrite.h"
#include "passes/lower/alu/AluPasses.h"
#include "passes/lower/math/LowerMath.h"

namespace spirnir {
namespace {

class LackingVectorOps final : public LoweringCallbacks {
public:
  explicit LackingVectorOps(const Target &target) : target_(target) {}

  bool keepVector(const AluInstr &alu) override {
    return info(alu.op()).result.components == Operand::kShared ||
           target_.runs(alu.op(), sharedBitSize(alu));
  }

private:
  const Target &target_;
};

} // namespace

bool lowerAlu(Shader &shader, const Target &target) {
  LackingVectorOps callbacks(target);
  LoweringOptions options;
  options.callbacks = &callbacks;
  bool progress = lowerAluToScalar(shader, options);
  progress |= lowerMath(shader, target);
  return checkGrowth(shader, simplifyAndDefine(shader, target)) || progress;
}

} // namespace spirnir
