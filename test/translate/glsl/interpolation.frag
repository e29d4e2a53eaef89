// A chain that ends in a component is cut at the vector.
// RUN: %every-layer | FileCheck %s
#version 460
layout(location = 0) in vec4 colors[2];
layout(location = 2) flat in int i;
layout(location = 0) out vec4 result;
void main() {
  result.x = interpolateAtCentroid(colors[1].z);
  result.y = interpolateAtSample(colors[0][i], 3);
  result.zw = interpolateAtOffset(colors[i], vec2(0.25)).xy;
}

// CHECK: 32x4 [[CENTROID:%[0-9]+]] = @interp_deref_at_centroid
// CHECK-NEXT: = mov [[CENTROID]].z
// CHECK: 32x4 [[SAMPLE:%[0-9]+]] = @interp_deref_at_sample ({{.*}}(3))
// CHECK: = bcsel {{.*}}, [[SAMPLE]].y, [[SAMPLE]].x
// CHECK: 32x4 {{.*}} = @interp_deref_at_offset ({{.*}}(0.25, 0.25))
