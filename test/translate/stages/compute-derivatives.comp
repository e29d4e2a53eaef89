// A derivative group gives a compute shader derivatives and implicit levels.
// REQUIRES: new-spirv-tools
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_NV_compute_shader_derivatives : require
layout(local_size_x = 2, local_size_y = 2, derivative_group_quadsNV) in;
layout(binding = 0) uniform sampler2D color;
layout(binding = 1) buffer B { vec4 r; };
void main() { r = dFdx(texture(color, r.xy)); }

// CHECK: DerivativeGroupQuadsKHR
// CHECK: = tex (
// CHECK-NEXT: @ddx
