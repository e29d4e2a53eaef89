// In this stage a barrier orders the outputs, whatever its semantics say.
// RUN: %every-layer | FileCheck %s
#version 460
layout(vertices = 3) out;
void main() { barrier(); }

// CHECK: @barrier () (execution_scope=workgroup, memory_scope=workgroup, memory_semantics=acquire|release, memory_modes=output)
