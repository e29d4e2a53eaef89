// What the memory passes fire on, and what looks alike but must stay. The first word is 1.
// RUN: %conform
// CASE: "buffers": [{"binding": 0, "u32": [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
// CASE:              "expect": [{"u32": [1, 23, 514, 21, 43, 9, 7, 12, 1, 30, 8, 6]}]},
// CASE:             {"binding": 1, "u32": [10, 11, 12, 13, 20, 21, 22, 23, 30, 31, 32, 33]}]
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data { uint one; uint w[]; };
layout(binding = 1) uniform Rows { uvec4 rows[3]; };
shared uvec2 cells[4];

const uint kPrimes[20] =
    {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71};
struct Entry { uint16_t low; bool odd; u8vec3 bytes; };
const Entry kEntries[6] = {{1us, true, u8vec3(1)}, {2us, false, u8vec3(0, 1, 2)},
                           {3us, true, u8vec3(3)}, {4us, false, u8vec3(4)},
                           {5us, true, u8vec3(5)}, {6us, false, u8vec3(6)}};

uint pick(uvec4 copy[3], uint i) { return copy[i].y; }

void main() {
  uint i = one;
  w[0] = kPrimes[i * 8];
  w[1] = kEntries[i].low + uint(kEntries[i].odd) + uint(kEntries[i].bytes[i + 1]) * 256;
  w[2] = pick(rows, i);

  uvec4 grid[2][8];
  for (uint k = 0; k < 7 + i; ++k)
    grid[1][k] = uvec4(k, 10 * k, 0, k - 1);
  w[3] = grid[1][i + 3].y + grid[1][i + 3].w;

  uint small[3] = {i, 2, 3};
  small[i] = 5;
  w[4] = small[0] + small[1] + small[i + 1];

  // w[i + 4] is w[5].
  w[5] = 1;
  w[i + 4] = 6;
  w[5] += 1;

  cells[i].x = 5;
  cells[1].y = 7;
  w[6] = cells[1].x + cells[i].y;

  w[7] = 99;
  if (i == 1)
    w[7] = 1;

  w[8] = 0;
  for (uint k = 0; k < 2 + i; ++k)
    w[8] += 10;

  w[9] = 6;
  w[10] = w[i * 9];
  w[9] = 8;
}
