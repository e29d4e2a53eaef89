// AMD's ballot set, and its reductions.
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_AMD_shader_ballot : require
#extension GL_ARB_gpu_shader_int64 : require
layout(binding = 0) buffer B { uint64_t mask; uint u; };
void main() {
  u = swizzleInvocationsAMD(u, uvec4(1, 0, 3, 2));
  u = swizzleInvocationsMaskedAMD(u, uvec3(31, 2, 1));
  u = writeInvocationAMD(u, mbcntAMD(mask), 5);
  u = addInvocationsInclusiveScanNonUniformAMD(maxInvocationsAMD(u));
}

// CHECK: @quad_swizzle_amd (%[[#]]) (swizzle_mask=177)
// CHECK: @masked_swizzle_amd (%[[#]]) (swizzle_mask=1119)
// CHECK: [[COUNT:%[0-9]+]] = @mbcnt_amd
// CHECK: @write_invocation_amd (%[[#]], [[COUNT]], %[[#]] (5))
// CHECK: @reduce (%[[#]]) (op=umax
// CHECK: @inclusive_scan (%[[#]]) (op=iadd)
