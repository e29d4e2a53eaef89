// Each result is a variable of its own, which an intrinsic writes.
// REQUIRES: new-spirv-tools
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer B { uint words[]; };
void main() {
  coopmat<int8_t, gl_ScopeSubgroup, 16, 8, gl_MatrixUseA> a;
  coopMatLoad(a, words, 0, 4, gl_CooperativeMatrixLayoutColumnMajor);
  coopmat<uint8_t, gl_ScopeSubgroup, 8, 16, gl_MatrixUseB> b =
      coopmat<uint8_t, gl_ScopeSubgroup, 8, 16, gl_MatrixUseB>(words[0]);
  coopmat<int, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> c;
  c = coopMatMulAdd(a, b, c, gl_MatrixOperandsSaturatingAccumulation);
  c = -(c / c) * c.length();
  coopMatStore(coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>(c), words, 0, 16,
               gl_CooperativeMatrixLayoutRowMajor);
}

// CHECK: @cmat_load (%[[#]], %[[#]], %[[#]] (4)) (matrix_layout=column_major)
// CHECK: @cmat_construct
// CHECK: @cmat_muladd {{.*}}(cmat_flags=signed_a|signed_c|signed_result|saturate)
// CHECK: @cmat_binary_op ([[QUOTIENT:%[0-9]+]], {{.*}}) (op=idiv)
// CHECK-NEXT: @cmat_unary_op (%[[#]], [[QUOTIENT]]) (op=ineg)
// CHECK: @cmat_length
// CHECK: @cmat_scalar_op {{.*}}(op=imul)
// CHECK: @cmat_convert {{.*}}(cmat_flags=signed_a)
// CHECK: @cmat_store {{.*}}(matrix_layout=row_major)
