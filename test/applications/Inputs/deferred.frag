#version 450
struct Lamp { vec4 position; vec3 color; float reach; };
layout(binding = 0) uniform Scene { Lamp lamps[16]; mat4 toShadow; vec4 eye; int count; int view; } scene;
layout(binding = 1) uniform sampler2D positions;
layout(binding = 2) uniform sampler2D normals;
layout(binding = 3) uniform sampler2DShadow shadows;
layout(input_attachment_index = 0, binding = 4) uniform subpassInput albedo;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

float shade(vec3 position) {
  vec4 seen = scene.toShadow * vec4(position, 1.0);
  if (seen.w <= 0.0 || abs(seen.z) > seen.w)
    return 1.0;
  return mix(0.3, 1.0, texture(shadows, seen.xyz / seen.w));
}

float highlight(vec3 n, vec3 h, float roughness) {
  float a = roughness * roughness, c = clamp(dot(n, h), 0.0, 1.0);
  float d = c * c * (a - 1.0) + 1.0;
  return a / (3.14159 * d * d);
}

void main() {
  vec3 position = texture(positions, uv).xyz, n = texelFetch(normals, ivec2(gl_FragCoord.xy), 0).xyz;
  vec4 base = subpassLoad(albedo);
  vec3 v = normalize(scene.eye.xyz - position), sum = vec3(0.0);
  for (int i = 0; i < scene.count; ++i) {
    vec3 l = scene.lamps[i].position.xyz - position;
    float distance = length(l);
    if (distance < scene.lamps[i].reach) {
      l /= distance;
      sum += scene.lamps[i].color * (base.rgb * max(dot(n, l), 0.0) + highlight(n, normalize(l + v), base.a));
    }
  }
  switch (scene.view) {
  case 1: target = vec4(n, 1.0); break;
  case 2: target = base; break;
  default: target = vec4(sum * shade(position), 1.0);
  }
}
