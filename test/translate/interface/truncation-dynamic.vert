// A store with a dynamic index loads, inserts and stores; a push constant keeps its component deref.
// RUN: glslangValidator -V %s -o %t.spv && spirnir %t.spv | FileCheck %s
#version 450
layout(push_constant) uniform Push { ivec2 lanes; } push;
void main() { gl_Position[push.lanes.y] = 1.0; }
// CHECK:      [[AT:%[0-9]+]] = deref_array {{.*}} // &push.lanes[1] (push_const int)
// CHECK-NEXT: [[LANE:%[0-9]+]] = @load_deref ([[AT]])
// CHECK-NEXT: [[OLD:%[0-9]+]] = @load_deref ([[POSITION:%[0-9]+]])
// CHECK:      [[WHICH:%[0-9]+]] = ieq [[LANE]].xxxx, {{.*}} (0, 1, 2, 3)
// CHECK-NEXT: [[NEW:%[0-9]+]] = bcsel [[WHICH]], {{.*}} (1.0, 1.0, 1.0, 1.0), [[OLD]]
// CHECK-NEXT: @store_deref ([[POSITION]], [[NEW]])
