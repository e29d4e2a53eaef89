#version 450
layout(set = 1, binding = 0) uniform textureCube sky;
layout(set = 1, binding = 1) uniform sampler trilinear;
layout(binding = 1) uniform Film { float exposure; float gamma; float blur; } film;
layout(location = 0) in vec3 direction;
layout(location = 0) out vec4 target;

vec3 compress(vec3 light) { return light / (light + vec3(1.0)); }

void main() {
  vec3 light = textureLod(samplerCube(sky, trilinear), direction, film.blur).rgb;
  target.rgb = pow(compress(light * film.exposure), vec3(1.0 / film.gamma));
  target.a = 1.0;
}
