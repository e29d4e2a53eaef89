#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0, rgba16f) uniform readonly image2D frame;
layout(binding = 1, r32f) uniform writeonly image2D brightness;
layout(binding = 2) buffer Histogram { uint total; uint bins[256]; } histogram;
shared uint bins[256];

void main() {
  bins[gl_LocalInvocationIndex] = 0u;
  barrier();
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(pixel, imageSize(frame)))) {
    float light = dot(imageLoad(frame, pixel).rgb, vec3(0.21, 0.72, 0.07));
    imageStore(brightness, pixel, vec4(light));
    atomicAdd(bins[uint(clamp(log2(light) * 16.0 + 128.0, 0.0, 255.0))], 1u);
  }
  barrier();
  atomicAdd(histogram.bins[gl_LocalInvocationIndex], bins[gl_LocalInvocationIndex]);
}
