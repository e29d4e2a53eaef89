// RUN: %conform
// Each row is the ballot that lanes 0 to 3 see at one place; 0 where a lane never gets there.
// CASE: "subgroup_size": 4, "buffers": [{"binding": 0, "zero": 128, "expect": [
// CASE:   {"u32": [5, 10, 5, 10], "comment": "the same call in both branches of an if"},
// CASE:   {"u32": [15, 15, 15, 15], "comment": "after the if"},
// CASE:   {"u32": [1, 2, 4, 8], "comment": "just before a break: each lane leaves on its own trip"},
// CASE:   {"u32": [0, 14, 12, 8], "comment": "the continue construct, on a lane's last trip"},
// CASE:   {"u32": [15, 15, 15, 15], "comment": "after the loop"},
// CASE:   {"u32": [3, 3, 12, 12], "comment": "either side of an early return"},
// CASE:   {"u32": [15, 15, 15, 15], "comment": "after the call"},
// CASE:   {"u32": [15, 15, 0, 0], "comment": "taken before a branch, and used only inside it"}]}]
#version 450
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint rows[8][4]; };

void note(uint row) { rows[row][gl_SubgroupInvocationID] = subgroupBallot(true).x; }

void returnEarly() {
  if (gl_SubgroupInvocationID < 2) {
    note(5);
    return;
  }
  note(5);
}

void main() {
  uint lane = gl_SubgroupInvocationID;
  if (lane % 2 == 0)
    note(0);
  else
    note(0);
  note(1);
  for (uint i = 0;; note(3), ++i) {
    if (i == lane) {
      note(2);
      break;
    }
    if (lane == 2)
      continue;
  }
  note(4);
  returnEarly();
  note(6);
  uint all = subgroupBallot(true).x;
  if (lane < 2)
    rows[7][lane] = all;
}
