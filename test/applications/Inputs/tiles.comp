#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer Left { float left[]; };
layout(binding = 1) readonly buffer Right { vec4 right[]; };
layout(binding = 2) writeonly buffer Product { vec4 product[]; };
layout(push_constant) uniform Sizes { uint rows; uint inner; uint columns; } sizes;
shared vec4 tile[8][8];

void main() {
  uvec2 own = gl_LocalInvocationID.xy, at = gl_GlobalInvocationID.xy;
  vec4 sums[4];
  [[unroll]] for (uint i = 0; i < 4; ++i)
    sums[i] = vec4(0.0);
  for (uint start = 0; start < sizes.inner; start += 8) {
    tile[own.y][own.x] = right[(start + own.y) * sizes.columns + at.x];
    barrier();
    [[unroll]] for (uint k = 0; k < 8; ++k)
      [[unroll]] for (uint i = 0; i < 4; ++i)
        sums[i] += left[(at.y * 4 + i) * sizes.inner + start + k] * tile[k][own.x];
    barrier();
  }
  [[unroll]] for (uint i = 0; i < 4; ++i)
    if (at.y * 4 + i < sizes.rows)
      product[(at.y * 4 + i) * sizes.columns + at.x] = sums[i];
}
