#version 310 es
precision mediump float;
layout(binding = 0) uniform sampler2D atlas;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 target;

void main() {
  vec4 texel = texture(atlas, uv) * color;
  if (texel.a < 0.01)
    discard;
  target = texel;
}
