// RUN: %conform
// Blocks in shared memory lie over one another.
// CASE: "buffers": [{"binding": 0, "u32": [1, 0], "expect": [{"u32": ["0x40000000", 7]}]}]
#version 450
#extension GL_EXT_shared_memory_block : require
layout(binding = 0) buffer Data { uint v[2]; };
shared Reals { float reals[4]; };
shared Words { layout(offset = 4) uint second; uvec2 rest; };

void main() {
  reals[v[0]] = 2;
  rest.y = 7;
  barrier();
  v = uint[](second, floatBitsToUint(reals[3]));
}
