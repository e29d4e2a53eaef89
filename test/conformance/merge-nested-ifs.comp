// Each trip has its own copy of the inner test, and the ifs merge at both levels in one run.
// RUN: glslangValidator -V --quiet %s -o %t.spv
// RUN: spirnir --passes=driver,unroll_loops,simplify,merge_ifs %t.spv | grep -c '^ *if ' | grep -x 2
// RUN: %conform
// CASE: "buffers": [{"binding": 0, "i32": [1, 5, 5, 5], "expect": [{"i32": [1, 0, 5, 10]}]}]
#version 460
layout(binding = 0) buffer Data { int way; int v[3]; };
void main() {
  int chosen = way;
  for (int i = 0; i < 3; ++i)
    if (chosen < 2) {
      if (chosen < 1)
        v[i] += 7;
      else
        v[i] *= i;
    }
}
