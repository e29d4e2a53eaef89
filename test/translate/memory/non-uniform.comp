// NonUniform reaches the access from the index.
// RUN: glslangValidator -V %s -o %t.spv && spirnir %t.spv | FileCheck %s
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) coherent buffer Data { uint count; uint values[]; } data[];
void main() { data[nonuniformEXT(gl_LocalInvocationIndex)].count = data[0].values.length(); }
// CHECK: @deref_buffer_array_length
// CHECK: deref_struct {{.*}}->count (non_uniform)
// CHECK: @store_deref {{.*}}access=coherent|non_uniform
