#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform texture2D textures[];
layout(binding = 1) uniform sampler anisotropic;
layout(binding = 2) uniform usamplerBuffer materials;
layout(binding = 3) uniform Constants { vec4 rows[8]; } constants;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in uint material;
layout(location = 0) out vec4 color;
layout(location = 1) out uvec2 ids;

void main() {
  uvec4 entry = texelFetch(materials, int(material * 2u + 1u));
  uint slot = (entry.x >> 8u) + floatBitsToUint(constants.rows[1].y);
  vec4 texel = texture(sampler2D(textures[nonuniformEXT(slot)], anisotropic), vec2(uv.x, uv.y));
  color.x = texel.x * uintBitsToFloat(entry.y);
  color.y = texel.y * uintBitsToFloat(entry.z);
  color.z = texel.z + constants.rows[2].x;
  color.w = (entry.w & 1u) != 0u ? texel.w : fwidth(uv.x);
  ids = uvec2(material, gl_FrontFacing ? 1u : 0u);
}
