#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texCoord;
layout(set = 0, binding = 0) uniform Camera { mat4 projection; mat4 view; vec4 sun; } camera;
layout(push_constant) uniform Object { mat4 toWorld; } object;
layout(location = 0) out vec3 worldNormal;
layout(location = 1) out vec2 uv;
layout(location = 2) out vec3 toEye;
layout(location = 3) out vec3 toSun;

void main() {
  vec4 seen = camera.view * object.toWorld * vec4(position, 1.0);
  gl_Position = camera.projection * seen;
  worldNormal = mat3(object.toWorld) * normal;
  uv = texCoord;
  toEye = -seen.xyz;
  toSun = camera.sun.xyz - seen.xyz;
}
