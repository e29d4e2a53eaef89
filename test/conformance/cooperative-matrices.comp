// REQUIRES: new-spirv-tools
// RUN: %conform
// A is 2 by 4 with rows 5 apart, and B is stored column by column.
// CASE: "subgroup_size": 4, "buffers": [
// CASE:   {"binding": 0, "f16": [1, 2, 3, 4, 99, 5, 6, 7, 8, 99,  1, 0, 0, 1, 0, 1, 10, 0]},
// CASE:   {"binding": 1, "zero": 32, "expect": [{"f32": [11, 65, 27, 153]}, {"i32": [-10, -26, -64, -152]}]}]
#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#pragma use_vulkan_memory_model
layout(local_size_x = 4) in;
layout(binding = 0) buffer In { float16_t halves[]; };
layout(binding = 1) buffer Out { float reals[4]; int integers[4]; };
#define Result(T) coopmat<T, gl_ScopeSubgroup, 2, 2, gl_MatrixUseAccumulator>

void main() {
  coopmat<float16_t, gl_ScopeSubgroup, 2, 4, gl_MatrixUseA> a;
  coopmat<float16_t, gl_ScopeSubgroup, 4, 2, gl_MatrixUseB> b;
  coopMatLoad(a, halves, 0, 5, gl_CooperativeMatrixLayoutRowMajor);
  coopMatLoad(b, halves, 10, 4, gl_CooperativeMatrixLayoutColumnMajor);
  Result(float) c = coopMatMulAdd(a, b, Result(float)(0.5)) * 2.0;
  coopMatStore(c, reals, 0, 2, gl_CooperativeMatrixLayoutRowMajor);
  for (int i = 0; i < c.length(); ++i)
    c[i] -= 2.0;
  coopMatStore(-Result(int)(c + Result(float)(1.0)), integers, 0, 2,
               gl_CooperativeMatrixLayoutColumnMajor);
}
