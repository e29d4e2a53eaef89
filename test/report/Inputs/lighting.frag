#version 450

layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 1, component = 2) in float fog;
layout(location = 3) flat in int count;
layout(location = 0) out vec4 color;

layout(set = 0, binding = 1) uniform sampler2D albedo;
layout(set = 1, binding = 0) uniform Lights {
  vec4 direction[8];
} lights;

float lambert(vec3 toLight) {
  return max(dot(normal, toLight), 0.0);
}

void main() {
  vec4 base = texture(albedo, uv);
  if (base.a < 0.5)
    discard;
  float light = fog;
  for (int i = 0; i < count; ++i)
    light += lambert(lights.direction[i].xyz);
  color = base * light;
}
