#version 450
layout(constant_id = 0) const int vertical = 0;
layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

void main() {
  const float weights[4] = float[](0.32, 0.21, 0.1, 0.03);
  vec2 texel = 1.0 / vec2(textureSize(source, 0));
  vec2 stride = vertical == 1 ? vec2(0.0, texel.y) : vec2(texel.x, 0.0);
  vec3 sum = texture(source, uv).rgb * weights[0];
  for (int i = 1; i < 4; ++i) {
    sum += texture(source, uv + stride * i).rgb * weights[i];
    sum += texture(source, uv - stride * i).rgb * weights[i];
  }
  target = vec4(sum, 1.0);
}
