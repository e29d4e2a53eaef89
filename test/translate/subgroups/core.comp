// Votes, ballots, shuffles, reductions and quads.
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
layout(binding = 0) buffer B { vec2 f; uint u; };
void main() {
  u = subgroupBallotExclusiveBitCount(subgroupBallot(subgroupAllEqual(f)));
  u = uint(subgroupOr(subgroupAllEqual(u)));
  f = subgroupClusteredMax(subgroupShuffleUp(f, 2), 4);
  u = subgroupInclusiveMin(subgroupQuadSwapDiagonal(u));
}

// CHECK: @vote_feq
// CHECK-NEXT: @ballot
// CHECK-NEXT: @ballot_bit_count_exclusive
// CHECK: @vote_ieq
// CHECK-NEXT: 1 %[[#]] = @reduce (%[[#]]) (op=ior, cluster_size=0)
// CHECK: 32x2 {{.*}} = @shuffle_up (%[[#]], %[[#]] (2))
// CHECK-NEXT: @reduce (%[[#]]) (op=fmax, cluster_size=4)
// CHECK: @quad_swap_diagonal
// CHECK-NEXT: @inclusive_scan (%[[#]]) (op=umin)
