// Lavapipe cannot read big-endian words, so a right result shows that it got the rewritten module.
// RUN: glslangValidator -V --quiet -e scale --source-entrypoint main %s -o %t.scale.spv
// RUN: glslangValidator -V --quiet -e other --source-entrypoint main -DOTHER %s -o %t.other.spv
// RUN: spirv-link --target-env spv1.0 %t.other.spv %t.scale.spv -o %t.spv
// DEFINE: %{client} = spirnir-layer-client --entry=scale %t.spv
// RUN: env -u VK_INSTANCE_LAYERS %{client} | FileCheck %s
// RUN: ! env -u VK_INSTANCE_LAYERS %{client} --big-endian
// RUN: %{client} --big-endian 2>&1 | FileCheck %s --implicit-check-not=layer
// RUN: %{client} --big-endian --inline | FileCheck %s
// RUN: env SPIRNIR_LAYER_PASSES=driver %{client} --big-endian | FileCheck %s
// CHECK: buffer: 10 45

// RUN: %{client} --big-endian --devices=2 --threads=4 | FileCheck %s --check-prefixes=CHECK,THREADS
// THREADS-NEXT: buffer: 20 190
// THREADS-NEXT: buffer: 30 435
// THREADS-NEXT: buffer: 40 780

#version 450
layout(constant_id = 0) const uint factor = 100;
layout(binding = 0) buffer Results { uint count, sum; };

void main() {
#ifndef OTHER
  for (count = 0; count < factor * 10; ++count)
    sum += count;
#endif
}
