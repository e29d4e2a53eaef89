// RUN: %conform %{device}
//
// Filtering across faces is tried apart, since a target that lowers cubes gives it up.
// RUN: glslangValidator --quiet -V -DSEAMS %s -o %t.spv
// RUN: sed 's/10, 21, 33, 41, 51, 60/30.5, 31.333/' %t/case.json > %t.json
// RUN: spirnir-run --module=%t.spv %t.json
// RUN: spirnir-run --module=%t.spv %{device} %t.json
//
// A texel of face N, from +X = 1 to -Z = 6, holds 10 N and its position in the face.
// CASE: "images": [
// CASE:  {"binding": 1, "format": "R32_SFLOAT", "dim": "Cube", "size": [2, 2], "f32": [
// CASE:   10, 11, 12, 13,  20, 21, 22, 23,  30, 31, 32, 33,
// CASE:   40, 41, 42, 43,  50, 51, 52, 53,  60, 61, 62, 63],
// CASE:   "sampler": {"mag_filter": "linear"}},
// CASE:  {"binding": 2, "format": "R8_UINT", "dim": "Cube", "size": [1, 1], "layers": 2,
// CASE:   "u8": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11], "sampler": {}}],
// CASE: "buffers": [{"binding": 0, "zero": 32, "expect": [{"tolerance": 0.01, "f32": [
// CASE:   9, 2,  10, 21, 33, 41, 51, 60]}]}]
#version 450
layout(binding = 0) buffer Results { float r[]; };
layout(binding = 1) uniform samplerCube cube;
layout(binding = 2) uniform usamplerCubeArray cubes;

float at(float x, float y, float z) { return textureLod(cube, vec3(x, y, z), 0).x; }

void main() {
  r[0] = textureLod(cubes, vec4(0, -1, 0, 1), 0).x;
  r[1] = textureSize(cubes, 0).z;
#ifdef SEAMS
  // On an edge, half comes from each face: 10 and 51.
  r[2] = at(2, 1, 2);
  // In a corner the missing texel is the mean of 10, 33 and 51, so all three count alike.
  r[3] = at(1, 1, 1);
#else
  r[2] = at(2, 1, 1);
  r[3] = at(-2, 1, 1);
  r[4] = at(1, 2, 1);
  r[5] = at(1, -2, 1);
  r[6] = at(1, 1, 2);
  r[7] = at(1, 1, -2);
#endif
}
