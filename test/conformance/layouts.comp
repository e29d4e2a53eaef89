// RUN: %conform
// Word n of the uniform buffer holds n, so each result says where it was read from.
// CASE: "push": {"parts": [{"u32": [1]}, {"offset": 16, "f32": [0, 0, 7]}]},
// CASE: "buffers": [
// CASE:   {"binding": 0, "f32": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19,
// CASE:                          20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31]},
// CASE:   {"binding": 1, "zero": 80, "expect": [
// CASE:     {"f32": [4, 13, 17, 21, 11, 29, 7, 3]},
// CASE:     {"f32": [8, 12, 16, 9, 13, 17], "comment": "the matrix, now column by column"},
// CASE:     {"f32": [0, 0, 0, 1, 2, 3]}]},
// CASE:   {"binding": 2, "element": 1, "f32": [5], "expect": [{"f32": [6]}]}]
#version 450
#extension GL_EXT_scalar_block_layout : require
layout(push_constant) uniform Push { uint one; vec3 padded; };
layout(binding = 0, std140) uniform In {
  float spread[2];                 // words 0 and 4
  layout(row_major) mat2x3 rows;   // rows at words 8, 12 and 16
  vec2 pairs[3];                   // words 20, 24 and 28
};
layout(binding = 1, scalar) buffer Out { float r[8]; mat2x3 columns; vec3 tail[]; };
layout(binding = 2) buffer Cell { float value; } cells[2];

void main() {
  r = float[](spread[one], rows[one][one], rows[1].z, pairs[0][one], rows[0].x + 3,
              pairs[one + 1].y, padded.z, tail.length() + 1);
  columns = rows;
  tail[one] = vec3(1, 2, 3);
  cells[one].value += 1;
}
