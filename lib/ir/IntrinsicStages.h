// Which stages can have an intrinsic.
#pragma once

#include "spirnir/Ops.h"

namespace spirnir {

inline bool isDerivative(Intrinsic op) {
  using enum Intrinsic;
  return op == ddx || op == ddy || op == ddx_fine || op == ddy_fine || op == ddx_coarse ||
         op == ddy_coarse;
}

/// Outside fragment shaders, derivatives need a derivative group too.
inline constexpr Flags<Stage> kStagesWithDerivatives =
    Stage::Fragment | Stage::Compute | Stage::Task | Stage::Mesh;

inline bool stageHas(Stage stage, Intrinsic op) {
  using enum Intrinsic;
  constexpr Flags<Stage> kTracing = Stage::RayGen | Stage::ClosestHit | Stage::Miss;
  switch (op) {
  case interp_deref_at_centroid:
  case interp_deref_at_sample:
  case interp_deref_at_offset:
  case interp_deref_at_vertex:
  case load_tile_color:
  case load_tile_depth:
  case load_tile_stencil:
  case terminate:
  case demote:
  case is_helper_invocation:
  case begin_invocation_interlock:
  case end_invocation_interlock: return stage == Stage::Fragment;
  case emit_vertex:
  case end_primitive: return stage == Stage::Geometry;
  case set_vertex_and_primitive_count: return stage == Stage::Mesh;
  case launch_mesh_workgroups:
  case launch_mesh_workgroups_with_payload_deref: return stage == Stage::Task;
  case trace_ray:
  case trace_ray_motion: return kTracing.has(stage);
  case execute_callable: return (kTracing | Stage::Callable).has(stage);
  case report_ray_intersection: return stage == Stage::Intersection;
  case ignore_ray_intersection:
  case terminate_ray: return stage == Stage::AnyHit;
  case reorder_thread:
  case reorder_thread_with_hit_object: return stage == Stage::RayGen;
  default:
    if (isDerivative(op))
      return kStagesWithDerivatives.has(stage);
    return kTracing.has(stage) || !name(op).starts_with("hit_object_");
  }
}

} // namespace spirnir
