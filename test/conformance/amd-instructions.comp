// RUN: %conform
// The direction points at the face -Y, where s is x and t is -z.
// CASE: "buffers": [{"binding": 0, "parts": [{"f32": [1, -4, 2, 0, 0, 0, 0, 0]}, {"i32": [-1, 0, 0, 0]}],
// CASE:   "expect": [{"offset": 12, "f32": [3, 0.625, 0.25, 1, 2]}, {"i32": [-1, 3, -1, 5]}]}]
#version 450
#extension GL_AMD_gcn_shader : require
#extension GL_AMD_shader_trinary_minmax : require
layout(binding = 0) buffer Data { vec3 p; float face; vec2 coord; float middle, most; int n[4]; };

void main() {
  face = cubeFaceIndexAMD(p);
  coord = cubeFaceCoordAMD(p);
  middle = mid3(p.x, p.y, p.z);
  most = max3(p.x, p.y, p.z);
  n = int[](min3(n[0], 3, 5), mid3(5, n[0], 3), int(max3(uint(n[0]), 3u, 5u)),
            int(mid3(uint(n[0]), 3u, 5u)));
}
