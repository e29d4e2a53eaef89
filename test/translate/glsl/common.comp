// The expansions that are shorter than their definitions, or differ by operand.
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer B { vec3 v; float f; int e; mat4 m; };
void main() {
  v = clamp(v, vec3(0), vec3(1));
  v = clamp(v, vec3(0), vec3(2));
  f = normalize(f) + length(f);
  v = cross(v, v.zyx);
  v.x = modf(f, v.y);
  f = frexp(f, e);
  f = fma(f, f, f);
  m = inverse(m);
}

// CHECK: = fsat
// CHECK: = fmax {{.*}}(0.0, 0.0, 0.0)
// CHECK: = fmin {{.*}}(2.0, 2.0, 2.0)
// CHECK: = fsign
// CHECK: = fabs
// CHECK: = fmul {{.*}}.yzx, {{.*}}.zxy
// CHECK: = fmul {{.*}}.zxy, {{.*}}.yzx
// CHECK: = fisinf
// CHECK: = ftrunc
// CHECK: = frexp_sig
// CHECK: = frexp_exp
// CHECK: = ffma_weak
// CHECK-COUNT-4: 32x4 {{.*}} = fdiv
