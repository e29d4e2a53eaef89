// An output component that only ever gets one constant is that constant in the next stage. Where it
// is not stored it is undefined, so it may be the constant there too, and one that is never stored
// may be zero.
#include "analysis/Components.h"
#include "passes/link/InterfaceSide.h"
#include "passes/lower/Rewrite.h"

#include <map>

namespace spirnir {
namespace {

struct Stores {
  std::optional<uint64_t> constant;
  bool varies = false;
};

std::map<VaryingWord, Stores> findStores(const InterfaceSide &outputs) {
  std::map<VaryingWord, Stores> words;
  for (const InterfaceSide::Entry &output : outputs.entries) {
    for (VaryingWord word : output.words)
      words[word].varies |= !output.isKnown;
    for (const VaryingAccess &store : output.accesses)
      for (unsigned i = 0; store.isStore() && store.mask >> i; ++i) {
        if (!(store.mask >> i & 1) || isa<UndefInstr>(store.stored(i).value))
          continue;
        Stores &stores = words[VaryingWord::of(store.leaf, i)];
        std::optional<uint64_t> value = constantOf(store.stored(i));
        stores.varies |= !value || (stores.constant && stores.constant != value);
        stores.constant = value;
      }
  }
  return words;
}

bool carryInto(const VaryingAccess &load, const std::map<VaryingWord, Stores> &words) {
  std::optional<uint64_t> constants[4];
  uint32_t known = 0;
  for (unsigned i = 0; load.mask >> i; ++i)
    if (auto found = words.find(VaryingWord::of(load.leaf, i));
        (load.mask >> i & 1) && found != words.end() && !found->second.varies) {
      constants[i] = found->second.constant.value_or(0);
      known |= 1U << i;
    }
  // With a dynamic component, the load gives no vector to take the others from.
  if (known == 0 || (known != load.mask && isComponent(*load.instr->deref())))
    return false;
  Builder builder(*load.function);
  builder.setCursorBefore(load.instr);
  Instr *rest = known != load.mask ? cloneIntrinsic(builder, load.instr) : nullptr;
  AluSrc components[4];
  for (unsigned i = 0; load.mask >> i; ++i)
    if (constants[i])
      components[i] = builder.immInt(*constants[i], load.instr->bitSize());
    else if (load.mask >> i & 1)
      components[i] = channel(rest, i);
  load.replace(builder, components);
  return true;
}

} // namespace

bool carryConstants(Shader &producer, Shader &consumer) {
  std::map<VaryingWord, Stores> words = findStores(InterfaceSide(producer, Mode::ShaderOut));
  InterfaceSide inputs(consumer, Mode::ShaderIn);
  bool progress = false;
  for (const InterfaceSide::Entry &input : inputs.entries)
    for (const VaryingAccess &load : input.accesses)
      if (!load.leaf.io.flags.has(IoFlag::Sample)) // Its use asks for sample shading.
        progress |= carryInto(load, words);
  return checkGrowth(consumer, progress);
}

} // namespace spirnir
