// With robust access a store may be dropped, so its value is not forwarded to a load.
// RUN: rm -rf %t && mkdir %t && cd %t && glslangValidator -V --quiet %s -o a.comp.spv
// DEFINE: %{mock} = env SPIRNIR_LAYER_PASSES=performance spirnir-layer-mock --objects a.comp.spv
// RUN: %{mock} && spirnir 0.got.spv | not grep load_deref
// RUN: %{mock} --robust && spirnir 0.got.spv | grep load_deref

#version 450
layout(binding = 0) buffer Data { uint copy, far[]; };

void main() {
  far[1000] = 5;
  copy = far[1000];
}
