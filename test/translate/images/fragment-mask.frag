// AMD's fetches of a multisampled image's mask and fragments.
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_AMD_shader_fragment_mask : require
layout(binding = 0) uniform sampler2DMS samples;
layout(location = 0) flat in ivec2 p;
layout(location = 0) out vec4 r;
void main() { r = fragmentFetchAMD(samples, p, fragmentMaskFetchAMD(samples, p) & 15); }

// CHECK: 32 %[[#]] = fragment_mask_fetch_amd (texture_deref: %[[#]], coord: %[[#]])
// CHECK: 32x4 %[[#]] = fragment_fetch_amd ({{.*}}, ms_index: %[[#]])
