// RUN: %conform
// Chains that end in a component: loads, stores and interpolation, by constant and dynamic index.
// CASE: "inputs": [{"location": 0, "f32": [1, 2, 3, 4]}, {"location": 1, "i32": [2]},
// CASE:            {"builtin": "FragCoord", "f32": [0.5, 1.5, 0.25, 1]},
// CASE:            {"builtin": "FrontFacing", "u32": [true]}],
// CASE: "outputs": [{"location": 0, "f32": [1, 20, 30, 4]}, {"location": 0, "index": 1, "f32": [2, 3, 3, 8]},
// CASE:             {"builtin": "FragDepth", "f32": [0.25]}],
// CASE: "events": []
#version 450
layout(location = 0) in vec4 colour;
layout(location = 1) flat in int two;
layout(location = 0) out vec4 first;
layout(location = 0, index = 1) out vec4 second;
mat3 grid;

void main() {
  first = colour;
  first.y = 20;
  first[two] *= 10;
  grid = mat3(0);
  grid[two][two - 1] = 8;
  second = vec4(interpolateAtCentroid(colour.y), interpolateAtSample(colour[two], 0),
                interpolateAtOffset(colour, vec2(0)).z, grid[2].y + grid[2].x + grid[1].y);
  gl_FragDepth = gl_FrontFacing ? gl_FragCoord[two] : 1;
}
