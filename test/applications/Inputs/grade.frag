#version 450
layout(binding = 0) uniform sampler2D scene;
layout(location = 0) out vec4 color;

// Its calls have constant arguments, so most of this folds once it is inlined.
vec3 curve(vec3 light, vec3 white, float stops) {
  vec3 gain = exp2(vec3(stops)) / sqrt(max(white, vec3(0.5))) * cos(radians(white));
  return light * gain + sign(gain) * length(white - vec3(1.0));
}

void main() {
  vec3 light = texelFetch(scene, ivec2(gl_FragCoord.xy), 0).rgb;
  color = vec4(curve(light, vec3(4.0), 1.5), 1.0);
}
