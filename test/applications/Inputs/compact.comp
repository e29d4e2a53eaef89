#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 32) in;
layout(constant_id = 0) const uint kStride = 3;
layout(binding = 0) readonly restrict buffer Counts { uint counts[]; };
layout(binding = 1) writeonly restrict buffer Starts { uvec2 starts[]; };

void main() {
  uint i = gl_GlobalInvocationID.x, count = counts[i] * kStride;
  starts[i] = uvec2(subgroupExclusiveAdd(count), subgroupBallot(count != 0u).x);
}
