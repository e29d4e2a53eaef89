// Vertices and primitives go to a stream.
// RUN: %every-layer | FileCheck %s
#version 460
layout(points) in;
layout(points, max_vertices = 2) out;
layout(location = 0, stream = 2) out float value;
void main() {
  EmitVertex();
  EmitStreamVertex(2);
  EndStreamPrimitive(2);
}

// CHECK: @emit_vertex () (stream_id=0)
// CHECK-NEXT: @emit_vertex () (stream_id=2)
// CHECK-NEXT: @end_primitive () (stream_id=2)
