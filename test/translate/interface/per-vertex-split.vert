// gl_PerVertex becomes one variable a member, and a store to one component has a write mask.
// RUN: glslangValidator -V %s -o %t.spv && spirnir %t.spv | FileCheck %s
#version 450
void main() { gl_Position.z = 1.0; }
// CHECK-NOT:  decl_struct
// CHECK:      decl_var shader_out vec4 gl_Position (builtin=Position)  // VARYING_SLOT_POS
// CHECK-NEXT: decl_var shader_out float gl_PointSize (builtin=PointSize)
// CHECK:      [[POSITION:%[0-9]+]] = deref_var &gl_Position
// CHECK-NOT:  deref_
// CHECK-NOT:  load_deref
// CHECK:      @store_deref ([[POSITION]], {{.*}}) (wrmask=z)
