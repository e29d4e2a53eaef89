// A function that a matrix instruction calls is a closure, and survives inlining.
// REQUIRES: new-spirv-tools
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_NV_cooperative_matrix2 : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer B { float data[]; };
float twice(float x) { return 2 * x; }
float larger(const in float a, const in float b) { return max(a, b); }
float mask(const in uint row, const in uint column, const in float x, const in uint limit,
           const in float other) {
  return column > row + limit ? other : twice(x);
}
void main() {
  coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> m;
  coopMatLoad(m, data, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  coopMatReduceNV(m, m, gl_CooperativeMatrixReduceRowNV, larger);
  coopMatPerElementNV(m, m, mask, uint(data[0]), m);
  coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseB> t;
  coopMatTransposeNV(t, m);
  coopMatStore(t, data, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  coopMatStore(coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA>(m), data, 256, 16,
               gl_CooperativeMatrixLayoutRowMajor);
}

// CHECK: [[LARGER:%[0-9]+]] = closure "larger({{.*}}" ()
// CHECK-NEXT: @cmat_reduce (%[[#]], %[[#]], [[LARGER]]) (reduce=row)
// CHECK: [[LIMIT:%[0-9]+]] = f2u32
// CHECK-NEXT: @copy_deref ([[OTHER:%[0-9]+]],
// CHECK-NEXT: [[MASK:%[0-9]+]] = closure "mask({{.*}}" ([[LIMIT]], [[OTHER]])
// CHECK-NEXT: @cmat_per_element_op (%[[#]], %[[#]], [[MASK]])
// CHECK: @cmat_transpose
// CHECK: @cmat_convert
