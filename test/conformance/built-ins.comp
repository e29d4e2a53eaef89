// RUN: %conform
// The workgroup's size is specialized. One invocation of the last workgroup reports.
// CASE: "groups": [2, 3, 4], "subgroup_size": 4,
// CASE: "spec": [{"id": 0, "u32": [3]}, {"id": 1, "f32": [0.5]}, {"id": 2, "u32": [true]}],
// CASE: "buffers": [{"binding": 0, "zero": 80, "expect": [
// CASE:   {"u32": [2, 3, 4, 3,  1, 2, 3, 2,  1, 1, 1, 10,  4, 5, 7, 2,  4, 6, 1, 12]}]}]
#version 450
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x_id = 0, local_size_y = 2, local_size_z = 2) in;
layout(constant_id = 1) const float scale = 9;
layout(constant_id = 2) const bool chosen = false;
layout(binding = 0) buffer Data { uvec4 v[5]; };
const uint twice = gl_WorkGroupSize.x * 2;

void main() {
  if (gl_GlobalInvocationID == uvec3(4, 5, 7))
    v = uvec4[](uvec4(gl_NumWorkGroups, gl_NumSubgroups), uvec4(gl_WorkGroupID, gl_SubgroupID),
                uvec4(gl_LocalInvocationID, gl_LocalInvocationIndex),
                uvec4(gl_GlobalInvocationID, gl_SubgroupInvocationID),
                uvec4(gl_SubgroupSize, twice, chosen ? scale * 2 : 0, gl_SubgroupGeMask.x));
}
