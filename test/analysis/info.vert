// RUN: glslangValidator -V %s -o %t.spv
// RUN: spirnir --emit=json %t.spv | %python %S/Inputs/info.py > %t
// RUN: FileCheck %s --implicit-check-not=cull < %t
// RUN: spirnir --emit=json --passes=backend %t.spv | %python %S/Inputs/info.py | diff %t -
#version 460
layout(location = 0) in dvec3 wide;
layout(location = 2) in vec4 unused;
layout(location = 0) out vec4 some[3];
layout(location = 3) out float any[2];
struct Pair { float a; dvec2 b; };
layout(location = 5, xfb_buffer = 1, xfb_offset = 8, xfb_stride = 64) out Pair captured;

void main() {
  some[1].y = float(length(wide));
  any[gl_VertexIndex] = 1;
  gl_ClipDistance[2] = 0;
}
// CHECK:      inputs_read: slot=VERT_ATTRIB_GENERIC0 components=xyzw
// CHECK-NEXT: inputs_read: slot=VERT_ATTRIB_GENERIC1 components=xy
// CHECK-NEXT: outputs_written: slot=VARYING_SLOT_VAR1 components=y
// CHECK-NEXT: outputs_written: slot=VARYING_SLOT_VAR3 components=x
// CHECK-NEXT: outputs_written: slot=VARYING_SLOT_VAR4 components=x
// CHECK-NEXT: outputs_written: slot=VARYING_SLOT_CLIP_DIST0
// CHECK-NEXT: system_values_read: SYSTEM_VALUE_VERTEX_ID
// CHECK-NEXT: clip_distances: 3
// CHECK-NEXT: transform_feedback: buffer=1 offset=8 stride=64 stream=0 slot=VARYING_SLOT_VAR5 component=0 type=float
// CHECK-NEXT: transform_feedback: buffer=1 offset=16 stride=64 stream=0 slot=VARYING_SLOT_VAR6 component=0 type=dvec2
