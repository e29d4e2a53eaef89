// REQUIRES: new-spirv-tools
// RUN: %conform
// An 8 by 8 matrix is four blocks, interleaved in pairs. Rows 0 and 5 of each layout are checked.
// CASE: "subgroup_size": 4, "buffers": [{"binding": 0, "zero": 768, "expect": [
// CASE:   {"offset": 256, "f32": [0, 2, 4, 6, 1, 3, 5, 7]},
// CASE:   {"offset": 416, "f32": [40, 42, 44, 46, 41, 43, 45, 47]},
// CASE:   {"offset": 512, "f32": [0, 2, 4, 6, 32, 34, 36, 38]},
// CASE:   {"offset": 672, "f32": [9, 11, 13, 15, 41, 43, 45, 47]}]}]
#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
layout(local_size_x = 4) in;
layout(binding = 0) coherent buffer Data { float data[]; };

void main() {
  for (uint i = gl_LocalInvocationIndex; i < 64; i += 4)
    data[i] = i;
  memoryBarrierBuffer();
  barrier();
  coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> m;
  coopMatLoad(m, data, 0, 2, gl_CooperativeMatrixLayoutRowBlockedInterleavedARM);
  coopMatStore(m, data, 64, 8, gl_CooperativeMatrixLayoutRowMajor);
  coopMatLoad(m, data, 0, 2, gl_CooperativeMatrixLayoutColumnBlockedInterleavedARM);
  coopMatStore(m, data, 128, 8, gl_CooperativeMatrixLayoutRowMajor);
}
