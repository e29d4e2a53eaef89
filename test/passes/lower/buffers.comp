// Offsets, alignments and address formats of buffers and push constants.
// RUN: glslangValidator -V --target-env vulkan1.2 %s -o %t.spv
// RUN: spirnir --passes=backend %t.spv | FileCheck %s --implicit-check-not=deref_
// RUN: spirnir --passes=backend --global-addresses=ubo,ssbo,push_const %t.spv \
// RUN:   | FileCheck %s --check-prefix=GLOBAL --implicit-check-not=deref_
// RUN: spirnir --passes=backend --keep-derefs=ubo %t.spv | FileCheck %s --check-prefix=KEEP
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 1, binding = 2, row_major) uniform Scene { float pad; mat2 turn; } scene;
layout(push_constant) uniform Push { layout(offset = 16) uint which; uint table[4]; uint unused; } push;
layout(binding = 3) coherent buffer Out { uint count; vec2 items[]; } outs[];

void main() {
  // CHECK-DAG: @load_push_constant (%{{[0-9]+}} (16)) (range_base=16, range=4, align_mul=16)
  // CHECK-DAG: @load_push_constant (%{{[0-9]+}}) (range_base=20, range=16, align_mul=4)
  uint which = push.table[push.which];
  // A column of a row-major matrix is not contiguous.
  // CHECK-DAG: %[[UBO:[0-9]+]] = @vulkan_resource_index (%{{[0-9]+}} (0)) (desc_set=1, binding=2, mode=ubo)
  // CHECK-DAG: @load_ubo (%[[UBO]], %{{[0-9]+}} (20))
  // CHECK-DAG: @load_ubo (%[[UBO]], %{{[0-9]+}} (36))
  vec2 column = scene.turn[1];
  // CHECK: %[[SSBO:[0-9]+]] = @vulkan_resource_index (%{{[0-9]+}}) (desc_set=0, binding=3, mode=ssbo, non_uniform)
  // CHECK: @ssbo_atomic (%[[SSBO]], %{{[0-9]+}} (0), %{{[0-9]+}} (1)) ({{.*}}access=coherent|non_uniform
  uint slot = atomicAdd(outs[nonuniformEXT(which)].count, 1);
  // CHECK: @store_ssbo (%{{[0-9]+}}, %[[SSBO]], %{{[0-9]+}}) (wrmask=xy, access=coherent|non_uniform, align_mul=4
  outs[nonuniformEXT(which)].items[slot] = column;
  // CHECK: @get_ssbo_size
  // CHECK: usub_sat %{{[0-9]+}}, %{{[0-9]+}} (8)
  outs[0].count = outs[0].items.length();
}
// GLOBAL: @load_push_constant_base_ptr () (range_base=16, range=4)
// GLOBAL: @load_ubo_address
// GLOBAL: @load_global_constant
// GLOBAL: @load_ssbo_address (%{{[0-9]+}}) (access=non_uniform)
// GLOBAL: @global_atomic
// GLOBAL: @store_global

// KEEP: deref_var &scene
// KEEP-NOT: @load_ubo
