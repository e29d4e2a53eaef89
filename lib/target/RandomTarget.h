// A target drawn from a seed, so that fuzzers and random tests meet every mix of lowerings.
#pragma once

#include "target/Keys.h"

#include <bit>
#include <random>

namespace spirnir {

/// It has every ALU op, and asks for nothing that a valid shader could be refused for.
inline Target drawTarget(uint64_t seed) {
  std::mt19937_64 random(seed);
  Target target;
  target.addAllOps();
  for (const TargetKey &key : targetKeys()) {
    auto sizes = static_cast<uint32_t>(random() % (2 * key.largest));
    if (random() % 2)
      target.set(key.name, key.kind == OptionKind::Switch  ? 1
                           : key.kind == OptionKind::Count ? sizes / 2
                           : key.kind == OptionKind::Size  ? std::bit_floor(sizes >> random() % 4)
                                                           : sizes);
  }
  target.set("subgroups.size", 0);
  if (target.options().localIdFromIndex)
    target.set("compute.local_index_from_id", 0);
  return target;
}

} // namespace spirnir
