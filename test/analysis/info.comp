// Lowering changes nothing of it, in any address format.
// RUN: glslangValidator -V --target-env vulkan1.2 %s -o %t.spv
// RUN: spirnir --emit=json --spec=7=6 %t.spv | %python %S/Inputs/info.py > %t
// RUN: FileCheck %s < %t
// RUN: spirnir --emit=json --spec=7=6 --passes=backend %t.spv | %python %S/Inputs/info.py | diff %t -
// RUN: spirnir --emit=json --spec=7=6 --passes=backend --global-addresses=ubo,ssbo,push_const,shared %t.spv \
// RUN:   | %python %S/Inputs/info.py | diff %t -
#version 460
layout(local_size_x_id = 7, local_size_y = 2) in;
layout(push_constant) uniform Push { uint before; uint used[2]; uint after; };
layout(binding = 0) uniform Unused { uint nothing; };
layout(binding = 1) buffer In { layout(row_major) mat2x3 m[2]; float tail[]; } source;
layout(binding = 2) buffer Out { float value; } sinks[3];
layout(binding = 3) buffer Sized { uint items[]; };
layout(set = 1, binding = 0, r32ui) uniform uimage2D counts;
layout(set = 1, binding = 1) uniform sampler2D colors;
shared vec2 tile[gl_WorkGroupSize.x];

float fetch(sampler2D from) { return textureLod(from, tile[0], 0).x; }

void main() {
  tile[gl_LocalInvocationIndex].x = source.m[1][0][0];
  barrier();
  sinks[used[gl_WorkGroupID.x]].value = fetch(colors);
  imageAtomicAdd(counts, ivec2(0), items.length());
}
// CHECK:      system_values_read: SYSTEM_VALUE_WORKGROUP_ID
// CHECK-NEXT: system_values_read: SYSTEM_VALUE_LOCAL_INVOCATION_INDEX
// CHECK-NEXT: descriptors: set=0 binding=1 kind=storage_buffer count=1 uses=[read] name=source struct=0
// CHECK-NEXT: descriptors: set=0 binding=2 kind=storage_buffer count=3 uses=[write] name=sinks struct=1
// CHECK-NEXT: descriptors: set=0 binding=3 kind=storage_buffer count=1 name=
// CHECK-NEXT: descriptors: set=1 binding=0 kind=storage_image count=1 uses=[read, write, atomic] name=counts
// CHECK-NEXT: descriptors: set=1 binding=1 kind=combined_image_sampler count=1 uses=[read] name=colors
// CHECK-NEXT: push_constants: offset=4 size=8 struct=3
// CHECK-NEXT: structs: name=In size=48 members=[name=m {{.*}} offset=0 size=48 array_stride=24 matrix_stride=8 row_major=True, name=tail {{.*}} offset=48 size=0 array_stride=4]
// CHECK:      workgroup_size: 6
// CHECK-NEXT: workgroup_size: 2
// CHECK-NEXT: workgroup_size: 1
// CHECK-NEXT: shared_size: 48
// CHECK-NEXT: features: control_barrier
// CHECK-NEXT: features: writes_memory
// CHECK-NEXT: execution_modes: mode=LocalSize operands=[6, 2, 1]
// CHECK-NEXT: spec_constants: id=7 name= type=uint default=1 value=6
// CHECK:      capabilities: Shader
