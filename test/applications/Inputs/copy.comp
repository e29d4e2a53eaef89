#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Copy { uint copy[]; };

void main() {
  uint at = gl_GlobalInvocationID.x * 2u;
  copy[at] = source[at] + 1u;
  copy[at + 1u] = source[at + 1u] ^ gl_WorkGroupID.y;
}
