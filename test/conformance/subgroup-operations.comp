// RUN: %conform
// Lanes 0 to 7 hold 1 to 8, and lane 2 is inactive. Lane 5 reports, and lane 0 its identities.
// CASE: "subgroup_size": 8, "buffers": [{"binding": 0, "zero": 160, "expect": [
// CASE:   {"i32": [0, 1, 0, 1, 1, 0], "comment": "votes"},
// CASE:   {"i32": [170, 4, 3, 2, 1, 7, 1, 0], "comment": "ballots"},
// CASE:   {"i32": [1, 4, 2, 7, 4, 8, 7, 5, 8, 7], "comment": "broadcasts, shuffles and quads"},
// CASE:   {"i32": [33, 18, 12, 240, -8, 8, 15, 11, 26, 1], "comment": "reductions"},
// CASE:   {"i32": [0, 1, -1, 2147483647, -2147483648, 1], "comment": "identities"}]}]
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { int seen[34], identities[6]; };

void main() {
  int x = int(gl_SubgroupInvocationID) + 1;
  if (x == 3)
    return;
  uvec4 even = subgroupBallot(x % 2 == 0);
  int results[] = int[](
      int(subgroupElect()), int(subgroupAll(x != 3)), int(subgroupAny(x == 3)),
      int(subgroupAny(x == 8)), int(subgroupAllEqual(x % 2 == 0 ? 0.0 : -0.0)),
      int(subgroupAllEqual(ivec2(1, x))),
      int(even.x), int(subgroupBallotBitCount(even)), int(subgroupBallotInclusiveBitCount(even)),
      int(subgroupBallotExclusiveBitCount(even)), int(subgroupBallotFindLSB(even)),
      int(subgroupBallotFindMSB(even)), int(subgroupInverseBallot(even)),
      int(subgroupBallotBitExtract(even, 4)),
      subgroupBroadcastFirst(x), subgroupBroadcast(x, 3), subgroupShuffle(x, 1),
      subgroupShuffleXor(x, 3), subgroupShuffleUp(x, 2), subgroupShuffleDown(x, 2),
      subgroupQuadBroadcast(x, 2), subgroupQuadSwapHorizontal(x), subgroupQuadSwapVertical(x),
      subgroupQuadSwapDiagonal(x),
      subgroupAdd(x), subgroupInclusiveAdd(x), int(subgroupExclusiveAdd(float(x))),
      subgroupInclusiveMul(x), subgroupMin(ivec2(x, -x)).y, int(subgroupMax(uint(x))),
      subgroupOr(x), subgroupXor(x), subgroupClusteredAdd(x, 4), int(subgroupAnd(x != 3)));
  int first[] = int[](subgroupExclusiveAdd(x), subgroupExclusiveMul(x), subgroupExclusiveAnd(x),
                      subgroupExclusiveMin(x), subgroupExclusiveMax(x),
                      int(isinf(subgroupExclusiveMin(float(x)))));
  if (x == 6)
    seen = results;
  if (x == 1)
    identities = first;
}
