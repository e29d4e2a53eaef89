// RUN: %conform
// A prefix sum across three subgroups, in two workgroups that each have their own shared memory.
// CASE: "groups": [2, 1, 1], "subgroup_size": 2,
// CASE: "buffers": [{"binding": 0, "u32": [1, 2, 3, 4, 5, 10, 20, 30, 40, 50],
// CASE:              "expect": [{"u32": [1, 3, 6, 10, 15, 10, 30, 60, 100, 150]}]}]
#version 450
#extension GL_EXT_null_initializer : require
layout(local_size_x = 5) in;
layout(binding = 0) buffer Data { uint v[]; };
shared uint sums[5] = {};

void sync() { barrier(); }

void main() {
  uint i = gl_LocalInvocationIndex;
  sums[i] += v[gl_GlobalInvocationID.x];
  for (uint distance = 1; distance < 5; distance *= 2) {
    sync();
    uint before = i >= distance ? sums[i - distance] : 0;
    sync();
    sums[i] += before;
  }
  v[gl_GlobalInvocationID.x] = sums[i];
}
