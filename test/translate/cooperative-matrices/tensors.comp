// Layouts and views address a tensor, and a decoder declares the type of its blocks.
// REQUIRES: new-spirv-tools
// RUN: %every-layer | FileCheck %s
// RUN: glslangValidator -V --target-env vulkan1.3 %s -o %t.annotated.spv
// RUN: spirnir --annotate %t.annotated.spv | FileCheck %s --check-prefix=ORIGIN
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer B { float data[]; };
layout(buffer_reference, buffer_reference_align = 4) buffer Packed { float scale; uint bits; };
float decode(const in Packed block, const in uint blockAt[2], const in uint elementAt[2]) {
  return block.scale * bitfieldExtract(block.bits, int(elementAt[1]), 1);
}
void main() {
  tensorLayoutNV<2, gl_CooperativeMatrixClampModeConstantNV> whole =
      createTensorLayoutNV(2, gl_CooperativeMatrixClampModeConstantNV);
  whole = setTensorLayoutDimensionNV(setTensorLayoutBlockSizeNV(whole, 1, 32), 64, 128);
  whole = setTensorLayoutClampValueNV(setTensorLayoutStrideNV(whole, 4, 1), 7);
  tensorViewNV<2, false, 1, 0> transposed = createTensorViewNV(2, false, 1, 0);
  transposed = setTensorViewClipNV(transposed, 0, 8, 1, 15);
  coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> m;
  coopMatLoadTensorNV(m, data, 0, sliceTensorLayoutNV(whole, 2, 16, 3, 16), transposed, decode);
  coopMatStoreTensorNV(m, data, 0, whole);
}

// CHECK: @tensor_create
// CHECK: @tensor_set_block_size (%[[#]], %[[#]], %[[#]] (1), %[[#]] (32),
// CHECK: @tensor_set_dimensions (%[[#]], %[[#]], %[[#]] (64), %[[#]] (128),
// CHECK: @tensor_set_strides (%[[#]], %[[#]], %[[#]] (4), %[[#]] (1),
// CHECK: @tensor_set_clamp_value (%[[#]], %[[#]], %[[#]] (7))
// CHECK: @tensor_set_clip (%[[#]], %[[#]], %[[#]] (0), %[[#]] (8), %[[#]] (1), %[[#]] (15))
// CHECK: @tensor_slice (%[[#]], %[[#]], %[[#]] (2), %[[#]] (16), %[[#]] (3), %[[#]] (16),
// CHECK: [[DECODE:%[0-9]+]] = closure
// CHECK: @cmat_load_tensor ({{.*}}, [[DECODE]])
// CHECK: @cmat_store_tensor ({{.*}}, %[[#]] (0))
// CHECK: impl {{.*}} (function_temp float, global Packed, 32, 32, 32, 32)

// The function that stands in front of the decoder comes from the load.
// ORIGIN:      impl {{.*}} global Packed
// ORIGIN-NEXT: block b0:
// ORIGIN-NEXT: @load_param {{.*}} = OpCooperativeMatrixLoadTensorNV
