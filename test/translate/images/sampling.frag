// Each way to sample, with each image operand.
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_ARB_sparse_texture_clamp : require
layout(binding = 0) uniform sampler2D color;
layout(binding = 1) uniform sampler2DShadow depth;
layout(binding = 2) uniform texture2DArray layers;
layout(binding = 3) uniform sampler linear;
layout(binding = 4) uniform isampler2DMS samples;
layout(binding = 5) uniform usamplerBuffer texels;
layout(location = 0) in vec4 p;
layout(location = 0) out vec4 r;
void main() {
  r = texture(color, p.xy);
  r += textureOffsetClampARB(color, p.xy, ivec2(1, -1), p.z, p.w);
  r += textureProjLod(color, p.xyz, p.w);
  r += textureGradOffset(sampler2DArray(layers, linear), p.xyz, p.xy, p.zw, ivec2(2));
  r += textureProj(depth, p);
  r += texelFetchOffset(color, ivec2(p), 2, ivec2(1));
  r += texelFetch(samples, ivec2(p), 3);
  r += texelFetch(texels, 7);
}

// CHECK: 32x4 {{.*}} = tex (texture_deref: [[COLOR:%[0-9]+]], sampler_deref: [[COLOR]], coord: %[[#]])
// CHECK: = txb ({{.*}}, bias: %[[#]], offset: %[[#]] (1, -1), min_lod: %[[#]])
// CHECK: = txl ({{.*}}, projector: %[[#]], lod: %[[#]])
// CHECK: = txd ({{.*}}, ddx: %[[#]], ddy: %[[#]], offset: %[[#]] (2, 2))
// CHECK: 32 %[[#]] = tex ({{.*}}, projector: %[[#]], comparator: %[[#]])
// CHECK: = txf (texture_deref: [[COLOR]], coord: %[[#]], lod: %[[#]] (2), offset: %[[#]] (1, 1))
// CHECK: = txf_ms ({{.*}}, ms_index: %[[#]] (3)) (type=int)
// CHECK: = txf (texture_deref: %[[#]], coord: %[[#]] (7)) (type=uint)
