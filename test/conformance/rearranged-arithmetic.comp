// RUN: %conform
// What `performance` rewrites most: division by constants, and chains of matrices.
// CASE: "buffers": [
// CASE:  {"binding": 0, "i32": [-2147483648, -45, 1000003, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
// CASE:   "expect": [{"offset": 12, "i32": [-306783378, -268435456, -5, 6, 613566750, 4, 333334, 3, -2, 1]}]},
// CASE:  {"binding": 1, "f32": [1, 2, 0, 0,  0, 1, 3, 0,  0, 0, 1, 0,  4, 5, 6, 1,
// CASE:                         2, 0, 1, 0,  1, 1, 0, 0,  0, 3, 1, 0,  0, 0, 7, 1,
// CASE:                         1, -2, 3, 0,  0, 0, 0, 0,  0, 0, 0, 0],
// CASE:   "expect": [{"offset": 144, "f32": [19, 49, 63, 1, 15, -14, -6, 12]}]}]
#version 450
layout(binding = 0) buffer Whole { int lowest, negative, positive, quotients[10]; };
layout(binding = 1) buffer Real { mat4 p, q; vec4 v, column, row; };

void main() {
  quotients = int[](lowest / 7, lowest / 8, negative / 8, negative / -7, int(uint(negative) / 7u),
                    positive % 7, int(uint(positive) / 3u), int(uint(positive) % 10u),
                    (positive & 0xff) / -25, int(uint(negative) / 0x90000000u));
  column = p * q * p * vec4(v.xyz, 1);
  row = v * (q * q * p);
}
