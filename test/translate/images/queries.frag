// A texture is queried by a texture instruction, and a storage image by an intrinsic.
// RUN: %every-layer | FileCheck %s
#version 460
layout(binding = 0) uniform samplerCubeArray cubes;
layout(binding = 1) uniform sampler2DMS samples;
layout(binding = 2, r32f) uniform image2DMSArray storage;
layout(location = 0) in vec3 p;
layout(location = 0) out vec3 r;
void main() {
  r = textureSize(cubes, 1);
  r.xy += textureQueryLod(cubes, p);
  r += textureQueryLevels(cubes) + textureSamples(samples);
  r += imageSize(storage) + imageSamples(storage);
}

// CHECK: 32x3 {{.*}} = txs (texture_deref: %[[#]], lod: %[[#]] (1))
// CHECK: 32x2 {{.*}} = lod ({{.*}}sampler_deref{{.*}}coord
// CHECK: = query_levels
// CHECK: = texture_samples
// CHECK: 32x3 {{.*}} = @image_deref_size
// CHECK: = @image_deref_samples
