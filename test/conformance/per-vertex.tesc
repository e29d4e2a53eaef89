// RUN: %conform
// Each invocation writes another component of the same vectors, so none may write a whole one back.
// CASE: "inputs": [{"vertex": 0, "builtin": "Position", "f32": [1, 2, 3, 4]},
// CASE:            {"vertex": 1, "builtin": "Position", "f32": [5, 6, 7, 8]},
// CASE:            {"vertex": 1, "builtin": "PointSize", "f32": [9]},
// CASE:            {"builtin": "PatchVertices", "i32": [2]}],
// CASE: "outputs": [{"vertex": 0, "builtin": "Position", "f32": [5, 0, 7, 8]},
// CASE:             {"vertex": 1, "builtin": "Position", "f32": [1, 9, 3, 4]},
// CASE:             {"vertex": 0, "location": 0, "f32": [9]}, {"vertex": 1, "location": 0, "f32": [0]},
// CASE:             {"location": 1, "f32": [1, 6]}, {"builtin": "TessLevelOuter", "f32": [2, 3]}]
#version 450
layout(vertices = 2) out;
layout(location = 0) out float neighbour[];
layout(location = 1) patch out vec2 diagonal;

void main() {
  int i = gl_InvocationID;
  gl_out[gl_InvocationID].gl_Position = gl_in[1 - i].gl_Position;
  gl_out[gl_InvocationID].gl_Position.y = i == 0 ? 0 : gl_in[i].gl_PointSize;
  diagonal[i] = gl_in[i].gl_Position[i];
  gl_TessLevelOuter[i] = gl_PatchVerticesIn + i;
  barrier();
  neighbour[gl_InvocationID] = gl_out[1 - i].gl_Position.y;
}
