// A sparse access has its residency code as one more component.
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_ARB_sparse_texture2 : require
layout(binding = 0) uniform sampler2DShadow depth;
layout(binding = 1, rgba8) uniform image2D storage;
layout(location = 0) in vec3 p;
layout(location = 0) out vec4 r;
void main() {
  int first = sparseTextureARB(depth, p, r.x);
  int second = sparseImageLoadARB(storage, ivec2(p), r);
  if (!sparseTexelsResidentARB(first) || !sparseTexelsResidentARB(second))
    r = vec4(0);
}

// CHECK: 32x2 [[DEPTH:%[0-9]+]] = tex ({{.*}}comparator{{.*}}) (sparse)
// CHECK-NEXT: = mov [[DEPTH]].y
// CHECK-NEXT: = mov [[DEPTH]].x
// CHECK: 32x5 {{.*}} = @image_deref_sparse_load
// CHECK-COUNT-2: = @is_sparse_texels_resident
