// RUN: %conform
// A quad in which fragment 1 is demoted, so that it still takes part in derivatives but stores
// nothing, and fragment 3 is killed afterwards, inside a call.
// CASE: "invocations": 4,
// CASE: "inputs": [{"invocation": 0, "location": 0, "f32": [0]}, {"invocation": 1, "location": 0, "f32": [1]},
// CASE:            {"invocation": 2, "location": 0, "f32": [2]}, {"invocation": 3, "location": 0, "f32": [3]}],
// CASE: "outputs": [{"invocation": 0, "location": 0, "f32": [1, 4, 5, 1]},
// CASE:             {"invocation": 2, "location": 0, "f32": [5, 4, 9, 1]}],
// CASE: "buffers": [{"binding": 0, "zero": 16, "expect": [{"u32": [2, 0, 2, 1]}]}],
// CASE: "events": ["discard in 1", "discard in 3"]
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in float n;
layout(location = 0) out vec4 slopes;
layout(binding = 0) buffer Data { uint progress[4]; };

void killLast() {
  if (n == 3)
    discard;
}

void main() {
  if (n == 1)
    demote;
  slopes = vec4(dFdxFine(n * n), dFdyFine(n * n), fwidthFine(n * n),
                dFdxCoarse(float(helperInvocationEXT())));
  progress[int(n)] = 1;
  killLast();
  progress[int(n)] = 2;
}
