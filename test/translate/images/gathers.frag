// Gathers take a component or a reference, and one offset or four.
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_AMD_texture_gather_bias_lod : require
layout(binding = 0) uniform sampler2D color;
layout(binding = 1) uniform sampler2DShadow depth;
layout(location = 0) in vec4 p;
layout(location = 0) out vec4 r;
void main() {
  r = textureGatherOffset(color, p.xy, ivec2(p.zw), 2);
  r += textureGatherOffsets(depth, p.xy, p.z, ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3)));
  r += textureGatherLodAMD(color, p.xy, p.w, 1);
}

// CHECK: = tg4 ({{.*}}, offset: %[[#]]) (component=2)
// CHECK: = tg4 ({{.*}}, comparator: %[[#]], gather_offset0: %[[#]] (0, 0), {{.*}}gather_offset3: %[[#]] (3, 3))
// CHECK: = tg4 ({{.*}}, lod: %[[#]]) (component=1)
