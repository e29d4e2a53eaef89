#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { mat4 transform; vec4 points[]; };
shared vec4 tile[8];

vec4 shade(vec4 point, uint kind) {
  switch (kind) {
  case 0: point = normalize(point);
  case 1: return transform * point;
  }
  return point;
}

void main() {
  vec4 sum = vec4(0);
  for (uint i = 0; i < points.length(); ++i)
    sum += shade(points[i], i % 3);
  tile[gl_LocalInvocationIndex] = sum;
  barrier();
  points[gl_GlobalInvocationID.x] = tile[7 - gl_LocalInvocationIndex];
}
