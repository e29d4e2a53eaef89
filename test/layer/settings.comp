// RUN: glslangValidator -V --quiet %s -o %t.spv

// The dump holds the original, its IR after the passes, a valid replacement and a record.
// RUN: rm -rf %t.dump
// RUN: env SPIRNIR_LAYER_DUMP=%t.dump/new SPIRNIR_LAYER_PASSES=driver spirnir-layer-client %t.spv
// RUN: ls %t.dump/new | count 4
// RUN: cmp %t.spv %t.dump/new/????????????????.spv
// RUN: spirnir --spec=0=1 --passes=driver %t.spv -o %t.nir
// RUN: cmp %t.nir %t.dump/new/*.nir
// RUN: spirv-val --target-env vulkan1.3 %t.dump/new/*.out.spv

// What cannot be rewritten reaches the driver untouched, with its specialization, or fails.
// DEFINE: %{refused} = SPIRNIR_LAYER_PASSES=no_such_pass spirnir-layer-client %t.spv
// RUN: env -u SPIRNIR_LAYER_ON_ERROR %{refused} 2>&1 | FileCheck %s --check-prefix=KEEP
// KEEP: spirnir layer: keeping the original: 'main' of module {{[0-9a-f]+}}: {{.*}}no_such_pass
// KEEP-NEXT: buffer: 2 0
// RUN: not env %{refused} 2>&1 | FileCheck %s --check-prefix=FAIL
// FAIL: spirnir layer: failing the pipeline: {{.*}}no_such_pass
// FAIL-NEXT: vkCreateComputePipelines failed with VkResult -13

// RUN: not env SPIRNIR_LAYER_ON_ERROR=fial spirnir-layer-client %t.spv 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TYPO
// TYPO: SPIRNIR_LAYER_ON_ERROR is 'fial', not keep or fail

#version 450
layout(constant_id = 0) const uint number = 100;
layout(binding = 0) buffer Results { uint result; };

void main() { result = number + 1; }
