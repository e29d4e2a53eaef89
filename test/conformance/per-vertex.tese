// RUN: %conform
// CASE: "inputs": [{"vertex": 0, "builtin": "Position", "f32": [0, 4, 8, 1]},
// CASE:            {"vertex": 1, "builtin": "Position", "f32": [4, 8, 0, 1]},
// CASE:            {"vertex": 1, "builtin": "ClipDistance", "f32": [6, 7]},
// CASE:            {"vertex": 1, "location": 3, "f32": [0, 11]}, {"location": 0, "i32": [1]},
// CASE:            {"builtin": "TessCoord", "f32": [0.25, 0, 0]}, {"builtin": "TessLevelInner", "f32": [2, 3]}],
// CASE: "outputs": [{"builtin": "Position", "f32": [1, 5, 6, 1]}, {"location": 0, "f32": [7, 11, 3]}]
#version 450
layout(isolines) in;
in gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; } gl_in[];
layout(location = 0) patch in int one;
layout(location = 1) in Corner { float skipped; vec2 pairs[2]; } corners[];
layout(location = 0) out vec3 picked;

void main() {
  gl_Position = mix(gl_in[0].gl_Position, gl_in[one].gl_Position, gl_TessCoord.x);
  picked = vec3(gl_in[one].gl_ClipDistance[one], corners[one].pairs[one][one], gl_TessLevelInner[one]);
}
