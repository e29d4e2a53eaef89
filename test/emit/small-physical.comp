// Physical pointers to numbers that the shader can only store need no arithmetic capability either.
// RUN: glslangValidator -V --target-env vulkan1.2 %s -o %t.in.spv
// RUN: spirnir --emit=spv %t.in.spv | %validated | FileCheck %s
// RUN: spirnir --emit=spv --passes=driver %t.in.spv | %validated | FileCheck %s
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_16bit_storage : require

// CHECK-NOT: OpCapability {{Float16|Int64}}
// CHECK:     OpTypeForwardPointer
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; f16vec2 weights; };
layout(push_constant) uniform Push { Node first; int count; };

void main() {
  Node at = first;
  for (int i = 0; i < count; ++i, at = at.next)
    at.weights = f16vec2(vec2(1, 2));
}
