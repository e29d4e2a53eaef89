// A long vector is an array of scalars, and each lane is computed alone.
// REQUIRES: new-spirv-tools
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_EXT_long_vector : require
layout(binding = 0) buffer B { vector<float, 5> v; float f; int i; };
void main() {
  v = sin(v) * f;
  f = dot(v, v);
  f = normalize(v)[i];
}

// CHECK-COUNT-5: 32 %[[#]] = fsin
// CHECK-COUNT-5: 32 %[[#]] = fmul
// CHECK-NOT: fdot
// CHECK: = frsq
// CHECK-COUNT-4: 32 %[[#]] = bcsel
