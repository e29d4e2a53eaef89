// Storage images and input attachments, with the qualifiers of the memory model.
// RUN: %every-layer | FileCheck %s
#version 460
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_AMD_shader_image_load_store_lod : require
layout(binding = 0, rgba8i) uniform queuefamilycoherent iimageCubeArray cubes;
layout(binding = 1, r32f) uniform image2DMS samples;
layout(binding = 2, r32f) uniform image2D levels;
layout(binding = 3, input_attachment_index = 1) uniform subpassInput attachment;
layout(location = 0) flat in ivec3 p;
void main() {
  imageStore(samples, p.xy, p.z, subpassLoad(attachment));
  imageStoreLodAMD(levels, p.xy, 2, imageLoad(samples, p.xy, 1));
  imageStore(cubes, p, imageLoad(cubes, p.zyx));
}

// CHECK: = @image_deref_load (%[[#]], %[[#]] (0, 0), [[NO_SAMPLE:%[0-9]+]], %[[#]] (0)) (type=float)
// CHECK: = @image_deref_load (%[[#]], %[[#]], %[[#]] (1), %[[#]] (0))
// CHECK: @image_deref_store (%[[#]], %[[#]], [[NO_SAMPLE]], %[[#]], %[[#]] (2))
// CHECK: = @image_deref_load {{.*}}(access=non_private|make_visible, memory_scope=queue_family, type=int)
// CHECK: @image_deref_store {{.*}}(access=non_private|make_available, memory_scope=queue_family, type=int)
