// An atomic on a texel pointer is one image intrinsic, for floats and 64 bits too.
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_image_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0, r32f) uniform image2D sums;
layout(binding = 1, r64ui) uniform u64image1D wide;
layout(binding = 2) buffer B { float least; };
void main() {
  atomicMin(least, imageAtomicAdd(sums, ivec2(1, 2), 0.5));
  uint64_t old = imageAtomicCompSwap(wide, 3, 4ul, 5ul);
  imageAtomicStore(wide, 4, old, gl_ScopeDevice, gl_StorageSemanticsImage, gl_SemanticsRelease);
}

// CHECK: 32 {{.*}} = @image_deref_atomic (%[[#]], %[[#]] (1, 2), %[[#]] (0), %[[#]] (0.5)) (atomic_op=fadd
// CHECK: @deref_atomic {{.*}}atomic_op=fmin
// CHECK: 64 {{.*}} = @image_deref_atomic_swap (%[[#]], %[[#]] (3), %[[#]] (0), %[[#]] (4), %[[#]] (5))
// CHECK: @image_deref_atomic_store {{.*}}memory_semantics=release, memory_modes=image)
