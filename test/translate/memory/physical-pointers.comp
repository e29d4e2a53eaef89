// A struct may point to itself. Each physical pointer starts a chain at a cast.
// RUN: glslangValidator -V %s -o %t.spv && spirnir %t.spv | FileCheck %s
#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; uint value; };
layout(push_constant) uniform Push { Node head; };
void main() { head.next.value = 1; }
// CHECK:      decl_struct Node (block) {
// CHECK-NEXT:   ptr<global> next (offset=0)
// CHECK:      deref_cast (global Node)
// CHECK:      [[NEXT:%[0-9]+]] = @load_deref ({{.*}}) (align=8)
// CHECK-NEXT: deref_cast (global Node) [[NEXT]]
// CHECK:      @store_deref {{.*}}align=8
