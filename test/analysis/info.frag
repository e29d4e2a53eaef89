// RUN: glslangValidator -V %s -o %t.spv
// RUN: spirnir --emit=json %t.spv | %python %S/Inputs/info.py > %t
// RUN: FileCheck %s < %t
// RUN: spirnir --emit=json --passes=backend %t.spv | %python %S/Inputs/info.py | diff %t -
#version 460
layout(location = 0) sample in vec2 uv;
layout(binding = 0) uniform texture2D image;
layout(binding = 1) uniform sampler filtering;

void main() {
  if (texture(sampler2D(image, filtering), uv).a < 0.5)
    discard;
}
// CHECK:      descriptors: set=0 binding=0 kind=sampled_image
// CHECK-NEXT: descriptors: set=0 binding=1 kind=sampler
// CHECK-NEXT: features: discard
// CHECK-NEXT: features: derivatives
// CHECK-NEXT: features: sample_shading
// CHECK-NEXT: execution_modes: mode=OriginUpperLeft
