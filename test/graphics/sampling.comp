// RUN: %conform %{device}
//
// The 2D image's first level is  1  2, and its second is 100.
//                                3  8
// CASE: "images": [
// CASE:  {"binding": 1, "format": "R32_SFLOAT", "size": [2, 2], "levels": 2, "f32": [1, 2, 3, 8, 100]},
// CASE:  {"binding": 3, "format": "R32_SFLOAT", "size": [1], "layers": 3, "f32": [10, 20, 30], "sampler": {}},
// CASE:  {"binding": 4, "format": "R32_SFLOAT", "size": [1, 1, 2], "f32": [4, 8],
// CASE:   "sampler": {"mag_filter": "linear", "address": ["clamp_to_edge"]}},
// CASE:  {"binding": 5, "format": "D32_SFLOAT", "size": [2, 2], "f32": [0.25, 0.5, 0.75, 1],
// CASE:   "sampler": {"mag_filter": "linear", "compare": "less"}},
// CASE:  {"binding": 6, "format": "R8G8_SINT", "size": [2, 1], "i8": [-1, 2, -3, 4], "sampler": {}}],
// CASE: "samplers": [
// CASE:  {"binding": 2},
// CASE:  {"binding": 2, "element": 1, "mag_filter": "linear", "min_filter": "linear",
// CASE:   "mip_filter": "linear", "address": ["clamp_to_edge"]},
// CASE:  {"binding": 2, "element": 2, "address": ["mirrored_repeat", "clamp_to_border"],
// CASE:   "border": "float_opaque_white"},
// CASE:  {"binding": 2, "element": 3, "normalized": false, "address": ["clamp_to_edge"]},
// CASE:  {"binding": 2, "element": 4, "lod_bias": 1}],
// CASE: "buffers": [{"binding": 0, "zero": 160, "expect": [{"tolerance": 1e-4, "f32": [
// CASE:   8, 2, 1, 100,      3.5, 1.25, 50.5, 1,     2, 1, 3, 100,     1, 100, 8, 8,
// CASE:   3, 8, 2, 1,        8, 3, 1, 2,             10, 30, 30, 5,    1, 0, 0.5, 0,
// CASE:   -3, 4, 0, 1,       1, 2, 3, 100]}]}]
#version 450
#extension GL_EXT_samplerless_texture_functions : require
layout(binding = 0) buffer Results { vec4 r[]; };
layout(binding = 1) uniform texture2D plane;
layout(binding = 2) uniform sampler ways[5];
layout(binding = 3) uniform sampler1DArray layers;
layout(binding = 4) uniform sampler3D volume;
layout(binding = 5) uniform sampler2DShadow depths;
layout(binding = 6) uniform isampler2D integers;

#define NEAREST sampler2D(plane, ways[0])
#define AT(way, s, t, lod) textureLod(sampler2D(plane, ways[way]), vec2(s, t), lod).x

void main() {
  // Nearest, repeated; a level of detail rounds to the nearest level.
  r[0] = vec4(AT(0, 0.75, 0.75, 0), AT(0, -0.25, 1.25, 0), AT(0, 0, 0, 0.4), AT(0, 0, 0, 0.6));
  // Linear in both axes, in one, between levels, and clamped.
  r[1] = vec4(AT(1, 0.5, 0.5, 0), AT(1, 0.375, 0.25, 0), AT(1, 0.25, 0.25, 0.5), AT(1, -3, -3, 0));
  // Mirrored, the border, in texels, and the sampler's bias.
  r[2] = vec4(AT(2, 1.25, 0.25, 0), AT(2, 0.75, 1.25, 0), AT(3, 0.5, 1.5, 0), AT(4, 0, 0, 0));
  // Gradients of one texel and of two, an offset, and a projection.
  r[3] = vec4(textureGrad(NEAREST, vec2(0), vec2(0.5, 0), vec2(0, 0.5)).x,
              textureGrad(NEAREST, vec2(0), vec2(0.5, 0), vec2(0, 1)).x,
              textureLodOffset(NEAREST, vec2(0.25), 0, ivec2(1)).x,
              textureProjLod(NEAREST, vec3(3, 3, 4), 0).x);
  r[4] = textureGather(NEAREST, vec2(0.5));
  r[5] = textureGatherOffset(NEAREST, vec2(0.5), ivec2(1, 0));
  // A layer is rounded and clamped, and never filtered; a slice is filtered.
  r[6] = vec4(textureLod(layers, vec2(0, 0.4), 0).x, textureLod(layers, vec2(0, 1.6), 0).x,
              textureLod(layers, vec2(0, 9), 0).x, textureLod(volume, vec3(0, 0, 0.375), 0).x);
  // The comparison comes before the filter.
  r[7] = vec4(textureLod(depths, vec3(0.25, 0.25, 0.125), 0), textureLod(depths, vec3(0.25), 0),
              textureLod(depths, vec3(0.5, 0.5, 0.6), 0), textureGather(depths, vec2(0.5), 0.6).z);
  r[8] = textureLod(integers, vec2(0.75, 0), 0);
  r[9] = vec4(textureSize(plane, 1).x, textureQueryLevels(plane), textureSize(layers, 0).y,
              texelFetch(plane, ivec2(0), 1).x);
}
