// RUN: %conform
// gl_PerVertex is split, and a store to one component leaves the others as they were.
// CASE: "invocations": 2,
// CASE: "inputs": [{"location": 0, "f32": [1, 2, 3, 4]}, {"location": 1, "f32": [10, 20]},
// CASE:            {"location": 2, "f32": [30, 40]}, {"location": 3, "f64": [0.5, 1.5, 2.5]},
// CASE:            {"invocation": 1, "builtin": "VertexIndex", "i32": [3]}],
// CASE: "outputs": [{"builtin": "Position", "f32": [-1, 30, 3, 4]},
// CASE:             {"invocation": 1, "builtin": "Position", "f32": [1, 30, 3, -1]},
// CASE:             {"builtin": "PointSize", "f32": [3]},
// CASE:             {"invocation": 1, "builtin": "ClipDistance", "f32": [0, 0, 0, 20, 0]},
// CASE:             {"location": 0, "f32": [4, 3, 2.5]},
// CASE:             {"location": 2, "f32": [10, 20]}, {"location": 3, "f32": [30, 40]},
// CASE:             {"location": 5, "i32": [7]}]
#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in mat2 frame;
layout(location = 3) in dvec3 wide;
out gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[5]; };
layout(location = 0) out vec2 low;
layout(location = 0, component = 2) out float high;
layout(location = 2) out Block { mat2 frame; layout(location = 5) int apart; } block;

void main() {
  gl_Position = position;
  gl_Position.y = frame[1].x;
  gl_Position[gl_VertexIndex] = -1;
  gl_PointSize = gl_Position.z;
  gl_ClipDistance = float[](0, 0, 0, 0, 0);
  gl_ClipDistance[gl_VertexIndex] = frame[0].y;
  low = position.wz;
  high = float(wide.z);
  block.frame = frame;
  block.apart = 7;
}
