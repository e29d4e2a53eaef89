// An index that is negative once constants are known still gives valid SPIR-V.
// RUN: glslangValidator -V %s -o %t.spv
// RUN: spirnir --emit=spv -o %t.back.spv %t.spv
// RUN: spirv-val --target-env vulkan1.3 %t.back.spv
// RUN: spirv-dis %t.back.spv | FileCheck %s
#version 450
layout(constant_id = 0) const int kCount = 0;
layout(binding = 0) buffer Data { int last; int values[4]; };
void main() {
  if (kCount > 0)
    last = values[kCount - 1];
}
// CHECK: OpAccessChain {{.*}} %uint_4294967295
