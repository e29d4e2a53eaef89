// RUN: %conform
// Four invocations, whose values are -1, 0, 1 and 2. No result depends on their order.
// CASE: "buffers": [{"binding": 0,
// CASE:   "parts": [{"i32": [10, 0, 0, 7, 0, 255, 0, 3, 9, 0, 0, 0]}, {"u64": [4294967295]}, {"f32": [0.5, 9]}],
// CASE:   "expect": [{"i32": [12, -1, 2, 0, -1, 240, 15, 12, 1, 1, 4, 4]}, {"u64": [4294967299]}, {"f32": [2.5, -1]}]}]
#version 450
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data {
  int sum, least, most;
  uint uleast, umost, cleared, set, flipped, swapped, winners, exchanged, counted;
  uint64_t wide;
  float real, leastReal;
};
shared uint counter;

void main() {
  int n = int(gl_LocalInvocationIndex) - 1;
  uint bit = 1 << gl_LocalInvocationIndex;
  atomicAdd(sum, n);
  atomicMin(least, n);
  atomicMax(most, n);
  atomicMin(uleast, n);
  atomicMax(umost, n);
  atomicAnd(cleared, ~bit);
  atomicOr(set, bit);
  atomicXor(flipped, bit);
  if (atomicCompSwap(swapped, 9, 1) == 9)
    atomicAdd(winners, 1);
  atomicExchange(exchanged, 4);
  atomicAdd(wide, 1);
  atomicAdd(real, n);
  atomicMin(leastReal, n);

  atomicStore(counter, 0u, gl_ScopeWorkgroup, 0, 0);
  barrier();
  atomicAdd(counter, 1);
  barrier();
  counted = atomicLoad(counter, gl_ScopeWorkgroup, 0, 0);
}
