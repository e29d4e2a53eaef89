// A matrix or array is read from a query one column at a time.
// REQUIRES: new-spirv-tools
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_ray_tracing_position_fetch : require
#extension GL_NV_cluster_acceleration_structure : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer B { mat4x3 transform; vec3 corner; int cluster; float near; };
void main() {
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, 1, 255, vec3(0), 0.5, vec3(1), 9);
  while (rayQueryProceedEXT(query))
    rayQueryConfirmIntersectionEXT(query);
  transform = rayQueryGetIntersectionObjectToWorldEXT(query, true);
  vec3 corners[3];
  rayQueryGetIntersectionTriangleVertexPositionsEXT(query, false, corners);
  corner = corners[2];
  cluster = rayQueryGetIntersectionClusterIdNV(query, true);
  near = rayQueryGetRayTMinEXT(query);
}

// CHECK: @rq_initialize
// CHECK: @rq_proceed
// CHECK: @rq_confirm_intersection
// CHECK-COUNT-4: 32x3 {{.*}} = @rq_load (%[[#]]) (value=object_to_world, committed=1
// CHECK: @rq_load (%[[#]]) (value=triangle_vertex_positions, committed=0, column=2)
// CHECK: @rq_load (%[[#]]) (value=cluster_id, committed=1
// CHECK: @rq_load (%[[#]]) (value=tmin
