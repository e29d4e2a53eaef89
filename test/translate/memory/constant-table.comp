// A table that is looked into many times is held once, unless a copy of it is changed.
// RUN: %every-layer | FileCheck %s
#version 450
layout(binding = 0) buffer Data { uint i; };
const uint kTable[32] = uint[](3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3,
                               2, 3, 8, 4, 6, 2, 6, 4, 3, 3, 8, 3, 2, 7, 9, 5);
void main() {
  i = kTable[i];
  i = kTable[i];
  i = kTable[i];
  uint changed[32] = kTable;
  changed[i] = 0;
  i = changed[7];
}
// CHECK: decl_var shader_temp uint[32] {{.*}} = {
// CHECK-COUNT-2: deref_array {{.*}}shader_temp
// CHECK: @copy_deref
// CHECK-NOT: @copy_deref
