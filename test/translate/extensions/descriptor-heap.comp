// Descriptors in a heap: a buffer, and a texel of an image.
// REQUIRES: new-spirv-tools
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
layout(descriptor_heap) buffer B { uint count; } buffers[];
layout(descriptor_heap, r32ui) uniform uimage2D images[];
void main() { buffers[1].count = imageAtomicAdd(images[2], ivec2(3, 4), 1); }

// CHECK: = deref_cast (image image<uint, dim=2D, format=r32ui>[stride=64])
// CHECK-NEXT: [[IMAGE:%[0-9]+]] = deref_array
// CHECK-NEXT: @image_deref_atomic ([[IMAGE]], %[[#]] (3, 4),
// CHECK-NEXT: = deref_cast (uniform buffer_descriptor<ssbo>[stride=64])
// CHECK-NEXT: [[DESCRIPTOR:%[0-9]+]] = deref_array
// CHECK-NEXT: [[ADDRESS:%[0-9]+]] = @load_buffer_pointer ([[DESCRIPTOR]])
// CHECK-NEXT: = deref_cast (ssbo B) [[ADDRESS]]
