// Two words of ballot, with holes: every third invocation sits out.
// RUN: glslangValidator --quiet --target-env vulkan1.2 %s -o %t.spv
// RUN: echo '{"subgroups": {"size": 64, "ballot_bits": 64, "lower_to_scalar": true, \
// RUN:   "lower_to_32_bits": true, "lower_relative_shuffles": true, "lower_reductions": true}}' > %t.target
// RUN: echo '{"subgroup_size": 64, "buffers": [{"binding": 0, "zero": 8, "expect": [{"u32": [42, 0]}]}]}' > %t.json
// RUN: spirnir-run --quiet --module=%t.spv %t.json
// RUN: spirnir-run --quiet --module=%t.spv --target=%t.target --passes=backend %t.json
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint ran, wrong; };

void main() {
  uint id = gl_SubgroupInvocationID;
  if (id % 3 == 0)
    return;
  uint below = 0, count = 0, cluster = 0, least = ~0u;
  for (uint i = 0; i < 64; ++i)
    if (i % 3 != 0) {
      below += i < id ? i : 0;
      count += i < id ? 1 : 0;
      cluster += i / 8 == id / 8 ? i : 0;
      least = i < id ? 100 - i : least;
    }
  uvec4 live = subgroupBallot(true);
  dvec2 sums = subgroupInclusiveAdd(dvec2(id, 1));
  uvec2 more = uvec2(subgroupExclusiveMin(100 - id), subgroupClusteredAdd(id, 8));
  bool right = sums == dvec2(below + id, count + 1) && more == uvec2(least, cluster) &&
               subgroupMax(id) == 62 && subgroupBallotExclusiveBitCount(live) == count &&
               subgroupBallotFindLSB(gl_SubgroupGeMask) == id && subgroupBallotFindMSB(live) == 62 &&
               subgroupBallotBitCount(gl_SubgroupGtMask) == 63 - id && subgroupElect() == (id == 1) &&
               subgroupInverseBallot(gl_SubgroupEqMask) && !subgroupAllEqual(uvec2(1, id));
  atomicAdd(ran, 1);
  atomicAdd(wrong, right ? 0 : 1);
}
