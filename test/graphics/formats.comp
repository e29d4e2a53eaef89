// RUN: %conform %{device}
//
// CASE: "images": [
// CASE:  {"binding": 1, "format": "B8G8R8A8_SRGB", "size": [1], "u8": [255, 188, 0, 51]},
// CASE:  {"binding": 1, "element": 1, "format": "R5G6B5_UNORM_PACK16", "size": [1], "u16": ["0xfaa0"]},
// CASE:  {"binding": 1, "element": 2, "format": "R16G16_SNORM", "size": [1], "i16": [-32768, 32767]},
// CASE:  {"binding": 1, "element": 3, "format": "E5B9G9R9_UFLOAT_PACK32", "size": [1], "u32": ["0x86010100"]},
// CASE:  {"binding": 1, "element": 4, "format": "D16_UNORM", "size": [1], "u16": [13107]},
// CASE:  {"binding": 2, "format": "R8G8B8A8_UNORM", "size": [2, 1], "expect": [{"u8": [0, 0, 0, 0, 0, 64, 255, 255]}]},
// CASE:  {"binding": 3, "format": "B10G11R11_UFLOAT_PACK32", "size": [1, 1], "expect": [{"u32": ["0x800003e0"]}]},
// CASE:  {"binding": 4, "format": "R16G16_SFLOAT", "size": [1, 1], "layers": 2, "expect": [{"f16": [0, 0, 1.5, -2]}]},
// CASE:  {"binding": 5, "format": "R32_SINT", "size": [1, 1, 2], "i32": [0, -5], "expect": [{"i32": [7, -2]}]},
// CASE:  {"binding": 6, "format": "A2B10G10R10_UINT_PACK32", "dim": "Buffer", "size": [2], "u32": [0, "0xc0300801"]},
// CASE:  {"binding": 7, "format": "R8G8B8A8_SINT", "dim": "Buffer", "size": [1], "expect": [{"i8": [-128, 127, -1, 0]}]}],
// CASE: "buffers": [{"binding": 0, "zero": 112, "expect": [{"tolerance": 0.002, "f32": [
// CASE:   0, 0.5029, 1, 0.2,   1, 0.3333, 0, 1,   -1, 1, 0, 1,   1, 0.5, 1.5, 1,   0.2, 0, 0, 0,
// CASE:   1, 2, 3, 3,   -5, 2, 2, 0]}]}]
#version 450
#extension GL_EXT_samplerless_texture_functions : require
layout(binding = 0) buffer Results { vec4 r[]; };
layout(binding = 1) uniform texture1D read[5];
layout(binding = 2, rgba8) uniform image2D bytes;
layout(binding = 3, r11f_g11f_b10f) uniform image2D small;
layout(binding = 4, rg16f) uniform image2DArray halves;
layout(binding = 5, r32i) uniform iimage3D counters;
layout(binding = 6) uniform utextureBuffer fields;
layout(binding = 7, rgba8i) uniform iimageBuffer signedBytes;

void main() {
  r[0] = texelFetch(read[0], 0, 0);
  r[1] = texelFetch(read[1], 0, 0);
  r[2] = texelFetch(read[2], 0, 0);
  r[3] = texelFetch(read[3], 0, 0);
  r[4].x = texelFetch(read[4], 0, 0).x;
  r[5] = texelFetch(fields, 1);
  imageStore(bytes, ivec2(1, 0), vec4(-1, 0.25, 1, 2));
  imageStore(bytes, ivec2(2, 0), vec4(1)); // Outside, so it does nothing.
  imageStore(small, ivec2(0), vec4(1.5, -1, 2, 0));
  imageStore(halves, ivec3(0, 0, 1), vec4(1.5, -2, 0, 0));
  imageStore(signedBytes, 0, ivec4(-128, 127, -1, 0));
  imageAtomicCompSwap(counters, ivec3(0), 0, 7);
  r[6] = vec4(imageAtomicAdd(counters, ivec3(0, 0, 1), 3), imageSize(halves).z, textureSize(fields), 0);
}
