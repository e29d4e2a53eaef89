#version 450
layout(set = 1, binding = 0) uniform sampler2D albedo;
layout(location = 0) in vec3 worldNormal;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec3 toEye;
layout(location = 3) in vec3 toSun;
layout(location = 0) out vec4 target;

void main() {
  vec4 base = texture(albedo, uv);
  vec3 n = normalize(worldNormal), l = normalize(toSun), v = normalize(toEye);
  vec3 matte = max(dot(n, l), 0.15) * base.rgb;
  float gloss = pow(max(dot(reflect(-l, n), v), 0.0), 24.0) * base.a;
  target = vec4(matte + gloss, 1.0);
}
