// REQUIRES: new-spirv-tools
// RUN: %conform
// Lanes 0 to 7 hold 10 to 17, and lane 6 reports.
// CASE: "subgroup_size": 8, "buffers": [{"binding": 0, "zero": 52,
// CASE:   "expect": [{"u32": [11, 15, 73, 39, 23, 13, 14, 99, 3, 2, 16, 1, 0]}]}]
#version 450
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_NV_shader_subgroup_partitioned : require
#extension GL_AMD_shader_ballot : require
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_EXT_shader_quad_control : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint seen[13]; };

void main() {
  uint x = gl_SubgroupInvocationID + 10;
  uvec4 alike = subgroupPartitionNV(x % 3);
  uint results[] = uint[](
      subgroupRotate(x, 3), subgroupClusteredRotate(x, 3, 4),
      alike.x, subgroupPartitionedAddNV(x, alike), subgroupPartitionedExclusiveAddNV(x, alike),
      swizzleInvocationsMaskedAMD(x, uvec3(2, 0, 1)), swizzleInvocationsAMD(x, uvec4(1, 1, 0, 1)),
      writeInvocationAMD(x, 99u, 6u), mbcntAMD(0xd5ul), min3(x, 2u, 40u), mid3(40u, 2u, x),
      uint(subgroupQuadAll(x > 13)), uint(subgroupQuadAny(x == 13)));
  if (x == 16)
    seen = results;
}
