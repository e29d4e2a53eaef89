// RUN: %conform
// Input and output gl_Position are apart, and each emitted vertex keeps the outputs of its moment.
// CASE: "inputs": [{"vertex": 0, "builtin": "Position", "f32": [1, 2, 3, 4]},
// CASE:            {"vertex": 1, "builtin": "Position", "f32": [5, 6, 7, 8]},
// CASE:            {"builtin": "PrimitiveId", "i32": [40]}],
// CASE: "outputs": [{"vertex": 0, "builtin": "Position", "f32": [1, 2, 0, 4]},
// CASE:             {"vertex": 1, "builtin": "Position", "f32": [5, 6, 1, 8]},
// CASE:             {"vertex": 1, "builtin": "PrimitiveId", "i32": [41]},
// CASE:             {"vertex": 2, "location": 0, "f32": [7]}],
// CASE: "events": ["emit_vertex 0", "emit_vertex 0", "end_primitive 0", "emit_vertex 1"]
#version 450
layout(lines) in;
layout(points, max_vertices = 3) out;
layout(location = 0, stream = 1) out float aside;

void main() {
  for (int i = 0; i < 2; ++i) {
    gl_Position = gl_in[i].gl_Position;
    gl_Position.z = i;
    gl_PrimitiveID = gl_PrimitiveIDIn + i;
    EmitStreamVertex(0);
  }
  EndStreamPrimitive(0);
  aside = gl_in[1].gl_Position.z;
  EmitStreamVertex(1);
}
