// RelaxedPrecision on a sample or a load says nothing of its coordinate or index.
// RUN: %every-layer | FileCheck %s --implicit-check-not="{{(mov %[0-9]+\.(xy|z)|ieq) .*mediump}}"
#version 450
layout(binding = 0) uniform mediump sampler2D map;
layout(location = 0) in highp vec3 coordinate;
layout(location = 1) flat in highp int index;
layout(location = 0) out mediump vec4 colour;
void main() {
  colour = textureProj(map, coordinate);
  colour = vec4(colour[index]);
}
// CHECK: tex {{.*}}mediump
// CHECK: bcsel {{.*}}mediump
