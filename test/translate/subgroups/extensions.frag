// Rotations, partitions and quad votes.
// REQUIRES: new-spirv-tools
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_NV_shader_subgroup_partitioned : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_quad_control : require
layout(full_quads) in;
layout(location = 0) in float f;
layout(location = 0) out float r;
void main() {
  r = subgroupClusteredRotate(subgroupRotate(f, 1), 2, 4);
  r = subgroupPartitionedExclusiveAddNV(r, subgroupPartitionNV(f));
  r += float(subgroupQuadAny(f > 0));
}

// CHECK: RequireFullQuadsKHR
// CHECK: @rotate (%[[#]], %[[#]] (1)) (cluster_size=0)
// CHECK: @rotate (%[[#]], %[[#]] (2)) (cluster_size=4)
// CHECK: [[BALLOT:%[0-9]+]] = @partition (%[[#]]) (type=float)
// CHECK: @partitioned_exclusive_scan (%[[#]], [[BALLOT]]) (op=fadd)
// CHECK: @quad_vote_any
