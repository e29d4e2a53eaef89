// The trinary, GCN and explicit vertex parameter sets.
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_AMD_gcn_shader : require
#extension GL_AMD_shader_explicit_vertex_parameter : require
#extension GL_ARB_gpu_shader_int64 : require
layout(location = 0) __explicitInterpAMD in vec3 p;
layout(location = 0) out vec3 r;
void main() {
  r = interpolateAtVertexAMD(p, 2);
  r.x = mid3(r.x, r.y, r.z);
  r = vec3(cubeFaceCoordAMD(r), cubeFaceIndexAMD(r) + float(timeAMD()));
}

// CHECK: 32x3 {{.*}} = @interp_deref_at_vertex (%[[#]], %[[#]] (2))
// CHECK: [[LOW:%[0-9]+]] = fmin
// CHECK-NEXT: [[HIGH:%[0-9]+]] = fmax
// CHECK-NEXT: [[CAPPED:%[0-9]+]] = fmin [[HIGH]]
// CHECK-NEXT: = fmax [[LOW]], [[CAPPED]]
// CHECK: 32x2 {{.*}} = fdiv
// CHECK: @shader_clock () (memory_scope=subgroup)
