#version 450
layout(vertices = 3) out;
layout(binding = 0) uniform Detail { float level; } detail;
layout(location = 0) in vec2 uv[];
layout(location = 0) out vec2 patchUv[];

void main() {
  if (gl_InvocationID == 0) {
    gl_TessLevelInner[0] = detail.level;
    gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = detail.level;
  }
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  patchUv[gl_InvocationID] = uv[gl_InvocationID];
}
