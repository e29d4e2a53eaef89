// gl_in[i].gl_Position is element i of the position variable. Other invocations see the output, so
// its component deref stays and it is never loaded.
// RUN: glslangValidator -V %s -o %t.spv && spirnir %t.spv | FileCheck %s
#version 450
layout(vertices = 3) out;
void main() { gl_out[gl_InvocationID].gl_Position.x = gl_in[1].gl_Position.y; }
// CHECK-DAG:  decl_var shader_out vec4[3] gl_Position
// CHECK-DAG:  decl_var shader_in vec4[32] gl_Position
// CHECK:      [[FROM:%[0-9]+]] = deref_array {{.*}}[1] (shader_in vec4)
// CHECK-NEXT: [[VECTOR:%[0-9]+]] = @load_deref ([[FROM]])
// CHECK-NEXT: [[Y:%[0-9]+]] = mov [[VECTOR]].y
// CHECK-NEXT: deref_array {{.*}} (shader_out vec4)
// CHECK-NEXT: [[TO:%[0-9]+]] = deref_array {{.*}}[0] (shader_out float)
// CHECK-NEXT: @store_deref ([[TO]], [[Y]])
