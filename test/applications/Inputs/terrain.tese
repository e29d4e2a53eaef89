#version 450
layout(triangles, equal_spacing, cw) in;
layout(binding = 1) uniform Camera { mat4 viewProjection; float height; } camera;
layout(binding = 2) uniform sampler2D heights;
layout(location = 0) in vec2 patchUv[];
layout(location = 0) out vec2 uv;

void main() {
  uv = gl_TessCoord.x * patchUv[0] + gl_TessCoord.y * patchUv[1] + gl_TessCoord.z * patchUv[2];
  vec4 ground = vec4(uv.x, textureLod(heights, uv, 0.0).r * camera.height, uv.y, 1.0);
  gl_Position = camera.viewProjection * (gl_in[0].gl_Position + ground);
}
