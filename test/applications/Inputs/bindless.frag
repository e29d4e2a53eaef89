#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(buffer_reference, std430) readonly buffer Material { vec4 tint; uint image; };
layout(push_constant) uniform Draw { Material material; } draw;
layout(set = 0, binding = 0) uniform texture2D images[];
layout(set = 1, binding = 0) uniform sampler trilinear;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in uint frame;
layout(location = 0) out vec4 color;

vec4 tintOf(restrict Material material) { return material.tint; }

void main() {
  uint image = draw.material.image + frame;
  f16vec4 base = f16vec4(texture(sampler2D(images[nonuniformEXT(image)], trilinear), uv));
  color = vec4(base * base.a) * tintOf(draw.material);
}
