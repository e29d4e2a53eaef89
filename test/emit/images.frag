// RUN: glslangValidator -V %s -o %t.in.spv
// RUN: spirnir --emit=spv --passes=driver %t.in.spv | %validated | FileCheck %s
#version 450
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
layout(binding = 0) uniform sampler2D plain;
layout(binding = 1) uniform sampler2DShadow shadow;
layout(binding = 2) uniform isampler2DMS samples;
layout(binding = 3) uniform samplerBuffer texels;
layout(binding = 4, rg32f) uniform image2DArray layers;
layout(binding = 5, input_attachment_index = 2) uniform subpassInput previous;
layout(location = 0) in vec4 at;
layout(location = 0) out vec4 color;

void main() {
  ivec2 texel = ivec2(at.xy);
  // CHECK: OpImageSampleImplicitLod %v4float {{.*}} Bias|ConstOffset
  color = textureOffset(plain, at.xy, ivec2(1, -1), at.z);
  // CHECK: OpImageSampleProjDrefExplicitLod %float {{.*}} Lod
  color += textureProjLod(shadow, at, 2);
  // CHECK: OpImageSampleExplicitLod %v4float {{.*}} Grad|MinLod
  color += textureGradClampARB(plain, at.xy, at.zw, at.wz, at.x);
  // CHECK: OpImageGather %v4float {{.*}} %uint_2 ConstOffsets
  color += textureGatherOffsets(plain, at.xy, ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3)), 2);
  // CHECK: OpImageDrefGather %v4float {{.*}} Offset
  color += textureGatherOffset(shadow, at.xy, at.z, texel);
  // CHECK: OpImageFetch %v4int {{.*}} Sample
  color += texelFetch(samples, texel, 1);
  // CHECK: OpImageFetch %v4float {{%[0-9]+ %[0-9]+$}}
  color += texelFetch(texels, texel.x);
  // CHECK: OpImageQuerySizeLod
  // CHECK: OpImageQuerySize %v2
  // CHECK: OpImageQueryLod
  color.xy += textureSize(plain, 1) + textureSize(samples) + textureQueryLod(plain, at.xy);
  // CHECK: OpImageSparseSampleImplicitLod
  // CHECK: OpImageSparseTexelsResident
  vec4 found;
  if (sparseTexelsResidentARB(sparseTextureARB(plain, at.xy, found)))
    color += found;
  // CHECK: OpImageRead %v4float
  // CHECK: OpImageWrite
  imageStore(layers, ivec3(at), subpassLoad(previous));
  // CHECK: InterpolateAtOffset %at
  // CHECK: OpDPdxFine
  color += dFdxFine(interpolateAtOffset(at, color.xy));
}
