#include "Options.h"

#include "interpret/Wave.h"
#include "tool/Tool.h"

#include "llvm/Support/CommandLine.h"

namespace spirnir::runner {
namespace {

namespace cl = llvm::cl;

const cl::cat inspecting(tool::optionCategory());
cl::opt<bool> checkFlag("check", inspecting,
                        cl::desc("Report races, undefined values, indices past an array and "
                                 "barriers that not all invocations reach"));
cl::opt<bool> traceFlag("trace", inspecting, cl::desc("Print each value as it is computed"));
cl::opt<bool>
    stopAtNanFlag("stop-at-nan", inspecting,
                  cl::desc("Stop at the first NaN or infinity, and print what led to it"));
cl::opt<unsigned> invocationFlag("invocation", inspecting, cl::value_desc("N"),
                                 cl::desc("Trace, watch and print only this invocation or vertex"));
cl::list<unsigned> workgroupFlag("workgroup", inspecting, cl::CommaSeparated,
                                 cl::value_desc("X,Y,Z"), cl::desc("Only this workgroup"));
cl::list<unsigned> pixelFlag("pixel", inspecting, cl::CommaSeparated, cl::value_desc("X,Y"),
                             cl::desc("Only the fragments of this pixel"));

} // namespace

llvm::Expected<InspectOptions> inspectOptions() {
  InspectOptions options{checkFlag, traceFlag, stopAtNanFlag};
  if (workgroupFlag.size() > 3)
    return tool::fail(tool::Status::Usage, "", "--workgroup takes up to three numbers");
  if (!pixelFlag.empty() && pixelFlag.size() != 2)
    return tool::fail(tool::Status::Usage, "", "--pixel takes two numbers, as in --pixel=3,4");
  if (invocationFlag.getNumOccurrences())
    options.focus.invocation = invocationFlag;
  if (!workgroupFlag.empty())
    llvm::copy(workgroupFlag, options.focus.workgroup.emplace().begin());
  if (!pixelFlag.empty())
    llvm::copy(pixelFlag, options.focus.pixel.emplace().begin());
  return options;
}

interpret::LaneMask Focus::lanesOf(interpret::Wave &wave) const {
  const interpret::Machine &machine = wave.machine();
  if ((workgroup && *workgroup != machine.grid.group) ||
      (pixel && machine.shader.stage() != Stage::Fragment) ||
      (invocation && machine.batch && machine.shader.stage() == Stage::Fragment))
    return 0;
  interpret::LaneMask lanes = 0;
  for (unsigned lane : interpret::Lanes{wave.active() & ~(machine.batch ? wave.helpers() : 0)})
    if ((!invocation || *invocation == wave.siteOf(lane).invocation) &&
        (!pixel || *pixel == wave.pixelOf(lane)))
      lanes |= interpret::laneBit(lane);
  return lanes;
}

} // namespace spirnir::runner
