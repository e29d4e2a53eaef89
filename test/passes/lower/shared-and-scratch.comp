// Variables with no layout are packed, the most aligned first, and booleans take 32 bits.
// RUN: glslangValidator -V --target-env vulkan1.3 %s -o %t.spv
// RUN: spirnir --passes=backend %t.spv \
// RUN:   | FileCheck %s --implicit-check-not=deref_ --implicit-check-not="decl_var shared"
#version 460
#extension GL_EXT_null_initializer : require
shared bool flag = {};
shared vec4 rows[2];
layout(binding = 0) buffer Out { uint i; float result; };

// CHECK-DAG: @decl_shared () (size=36, zero_initialize=1)
// CHECK-DAG: @decl_scratch () (size=36)
void main() {
  vec3 local[3];
  // CHECK: 32x4 %{{[0-9]+}} = @load_shared (%{{[0-9]+}}) (align_mul=16)
  // CHECK: imul %{{[0-9]+}}, %{{[0-9]+}} (12)
  // CHECK: @store_scratch {{.*}} (wrmask=xyz, align_mul=4)
  local[i] = rows[i].xyz;
  // CHECK: 32 %[[FLAG:[0-9]+]] = @load_shared (%{{[0-9]+}} (32))
  // CHECK: ine %[[FLAG]], %{{[0-9]+}} (0)
  if (flag)
    // CHECK: @load_scratch (%{{[0-9]+}} (12)) (align_mul=16, align_offset=12)
    result = local[1].y;
}
