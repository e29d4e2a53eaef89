// The KHR ballots and votes are the same intrinsics as their successors.
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_shader_group_vote : require
#extension GL_ARB_gpu_shader_int64 : require
layout(binding = 0) buffer B { uint64_t mask; uint u; };
void main() {
  mask = ballotARB(anyInvocationARB(allInvocationsEqualARB(u > 1)));
  u = readInvocationARB(readFirstInvocationARB(u), 3);
}

// CHECK: @vote_ieq
// CHECK-NEXT: @vote_any
// CHECK-NEXT: 32x4 {{.*}} = @ballot
// CHECK: @read_first_invocation
// CHECK-NEXT: @read_invocation (%[[#]], %[[#]] (3))
