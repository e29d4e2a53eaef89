// With several streams, even the first is named.
// RUN: glslangValidator -V %s -o %t.in.spv
// RUN: spirnir --emit=spv %t.in.spv | %validated | FileCheck %s
#version 450
layout(points) in;
layout(points, max_vertices = 2) out;

// CHECK-DAG: OpDecorate %second Stream 1
// CHECK-DAG: OpDecorate %second Offset 16
// CHECK-DAG: OpDecorate %second XfbBuffer 1
layout(location = 0, stream = 1, xfb_buffer = 1) out Captured {
  layout(xfb_offset = 0) vec4 first;
  layout(xfb_offset = 16) vec2 second;
};

void main() {
  second = vec2(1);
  // CHECK: OpEmitStreamVertex %uint_1
  EmitStreamVertex(1);
  // CHECK: OpEmitStreamVertex %uint_0
  EmitStreamVertex(0);
}
