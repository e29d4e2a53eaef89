// RUN: %conform
// A store touches only its own bytes.
// CASE: "buffers": [{"binding": 0, "hex": "01ff0304 003c0000 ffffffff00000000 0000000000000000",
// CASE:   "expect": [{"u8": [1, 255, 0, 4]}, {"f16": [1, 0.5]}, {"u64": [4294967296]}, {"f64": [-1]}]}]
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data { i8vec4 bytes; f16vec2 halves; uint64_t wide; double real; };

void main() {
  bytes.z = bytes.x + bytes.y;
  halves[bytes.x] = halves.x / 2.0hf;
  ++wide;
  real = bytes.y;
}
