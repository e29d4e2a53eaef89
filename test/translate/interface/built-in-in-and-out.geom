// One built-in is a system value as an input, and a varying as an output.
// RUN: glslangValidator -V %s -o %t.spv && spirnir %t.spv | FileCheck %s
#version 450
layout(points) in;
layout(points, max_vertices = 1) out;
void main() { gl_PrimitiveID = gl_PrimitiveIDIn; }
// CHECK: decl_var shader_out int gl_PrimitiveID {{.*}} // VARYING_SLOT_PRIMITIVE_ID
// CHECK: decl_var system_value int gl_PrimitiveIDIn {{.*}} // SYSTEM_VALUE_PRIMITIVE_ID
