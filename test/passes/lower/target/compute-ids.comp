// RUN: glslangValidator --quiet --target-env vulkan1.2 %s -o %t.spv
// RUN: spirnir --target=%{src}/utils/targets/narrow.json --passes=backend %t.spv \
// RUN:   | FileCheck %s --check-prefix=ID --implicit-check-not='@load_{{global_inv|local_invocation_index|subgroup_id|num_}}'
// ID: @load_local_invocation_id
// RUN: spirnir --target=%{src}/utils/targets/wide.json --passes=backend %t.spv \
// RUN:   | FileCheck %s --check-prefix=INDEX --implicit-check-not=_invocation_id
// INDEX: @load_local_invocation_index

// RUN: echo '{"groups": [2, 1, 2], "buffers": [{"binding": 0, "zero": 24, "expect": [{"u32": [1, 2, 2, 23, 2, 4]}]}]}' > %t.json
// RUN: spirnir-run --quiet --module=%t.spv %t.json
// RUN: spirnir-run --quiet --module=%t.spv --target=%{src}/utils/targets/narrow.json --passes=backend %t.json
// RUN: spirnir-run --quiet --module=%t.spv --target=%{src}/utils/targets/wide.json --passes=backend %t.json

// RUN: echo '{"compute": {"local_id_from_index": true, "local_index_from_id": true}}' > %t.target
// RUN: not spirnir --target=%t.target --passes=backend %t.spv 2>&1 | FileCheck %s --check-prefix=BOTH
// BOTH: error: the target asks for both compute.local_id_from_index and compute.local_index_from_id
#version 460
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 3, local_size_y = 3, local_size_z = 3) in;
layout(binding = 0) buffer Data { uvec3 id; uint index, subgroup, subgroups; };
void main() {
  if (gl_GlobalInvocationID == uvec3(5, 1, 5)) {
    id = gl_LocalInvocationID.yxz;
    index = gl_LocalInvocationIndex;
    subgroup = gl_SubgroupID;
    subgroups = gl_NumSubgroups;
  }
}
