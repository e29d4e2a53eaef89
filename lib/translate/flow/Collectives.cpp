#include "translate/flow/Collectives.h"

namespace spirnir::translator {
namespace {

/// The specification says of each that all invocations within its scope must reach it.
bool isCollective(Op op) {
  switch (op) {
  case Op::ControlBarrier:
  case Op::GroupAsyncCopy:
  case Op::GroupWaitEvents:
  case Op::GroupAll:
  case Op::GroupAny:
  case Op::GroupBroadcast:
  case Op::GroupIAdd:
  case Op::GroupFAdd:
  case Op::GroupFMin:
  case Op::GroupUMin:
  case Op::GroupSMin:
  case Op::GroupFMax:
  case Op::GroupUMax:
  case Op::GroupSMax: return true;
  default: return false;
  }
}

struct Place {
  uint32_t function, block;
};
struct Caller {
  Place place;
  const Caller *next;
};

} // namespace

std::span<bool> findCollectiveBlocks(const Module &module, Arena &scratch) {
  std::span<const FunctionInfo> functions = module.functions();
  std::span<const Caller *> callers = scratch.filled<const Caller *>(functions.size());
  ArenaVector<Place> work(scratch);
  for (uint32_t function = 0; function < functions.size(); ++function)
    for (uint32_t block = functions[function].firstBlock; block < functions[function].endOfBlocks;
         ++block)
      for (uint32_t offset = module.blocks()[block].label;
           offset < module.blocks()[block].terminator; offset = module.after(offset)) {
        Instruction inst = module.at(offset);
        if (isCollective(inst.op())) {
          work.push({function, block});
        } else if (inst.op() == Op::FunctionCall) {
          const Caller *&first = callers[module.functionIndex(inst[2])];
          first = scratch.make<Caller>(Caller{{function, block}, first});
        }
      }

  std::span<bool> blocks = scratch.filled<bool>(module.blocks().size());
  while (!work.empty()) {
    Place place = work.pop();
    blocks[place.block] = true;
    for (const Caller *caller = std::exchange(callers[place.function], nullptr); caller;
         caller = caller->next)
      work.push(caller->place);
  }
  return blocks;
}

} // namespace spirnir::translator
