#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Factors { float16_t factors[]; };
layout(binding = 1) buffer Sums { float sums[]; };

void main() {
  fcoopmatNV<16, gl_ScopeSubgroup, 16, 16> weights, inputs;
  fcoopmatNV<32, gl_ScopeSubgroup, 16, 16> sum = fcoopmatNV<32, gl_ScopeSubgroup, 16, 16>(0.0);
  coopMatLoadNV(weights, factors, 0, 16, false);
  coopMatLoadNV(inputs, factors, 256 + gl_WorkGroupID.x * 256, 16, false);
  coopMatStoreNV(coopMatMulAddNV(weights, inputs, sum), sums, gl_WorkGroupID.x * 256, 16, false);
}
