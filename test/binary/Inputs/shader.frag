#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_ARB_sparse_texture2 : require
layout(constant_id = 2) const int trips = 3;
layout(buffer_reference) buffer Link;
layout(buffer_reference) buffer Link { Link next; float weight; };
struct Light { vec3 direction; float power; };
layout(binding = 0, row_major) uniform Scene { mat3x2 turn; Light lights[2]; Link first; } scene;
layout(binding = 1) uniform sampler2D picture;
layout(location = 0) sample in vec2 uv;
layout(location = 1, component = 2) flat in int choice;
layout(location = 0) out mediump vec4 colour;
const vec2 table[3] = vec2[](vec2(1, 2), vec2(0), vec2(1, 2));

float shade(Light light, inout vec3 normal) {
  normal = normal.zyx;
  if (light.power < 0)
    return 0;
  precise float amount = dot(light.direction, normal) * light.power;
  return amount;
}

void main() {
  vec3 normal = uv * scene.turn;
  sparseTextureARB(picture, table[choice], colour);
  for (int i = 0; i < trips; ++i)
    colour.x += shade(scene.lights[i & 1], normal) * scene.first.next.weight;
  if (gl_HelperInvocation)
    discard;
}
