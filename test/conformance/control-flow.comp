// RUN: %conform
// Each invocation takes its own way through the same loop and switch.
// CASE: "buffers": [{"binding": 0, "i32": [0, 1, 2, 3, 4, 5],
// CASE:              "expect": [{"i32": [1219, 219, 9, -3, 431219, 531219]}]}]
#version 450
layout(local_size_x = 6) in;
layout(binding = 0) buffer Data { int v[]; };

int walk(int n) {
  int path = 0;
  for (int i = n; i < 6; i = i == 4 || i == 5 ? 0 : i + 10) {
    switch (i) {
    case 0: path = path * 10 + 1;
    case 1: path = path * 100 + 21; break;
    case 3: return -3;
    default: path = i * 10 + 3; continue;
    case 2: break;
    }
    path = path * 10 + 9;
  }
  return path;
}

void main() { v[gl_LocalInvocationIndex] = walk(v[gl_LocalInvocationIndex]); }
