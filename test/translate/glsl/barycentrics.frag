// Barycentrics are system values that can be interpolated.
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_EXT_fragment_shader_barycentric : require
layout(location = 0) pervertexEXT in float corner[];
layout(location = 0) out vec3 result;
void main() { result = interpolateAtCentroid(gl_BaryCoordEXT) * corner[2]; }

// CHECK: system_value {{.*}} gl_BaryCoordEXT
// CHECK: 32x3 {{.*}} = @interp_deref_at_centroid
