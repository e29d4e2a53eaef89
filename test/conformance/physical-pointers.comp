// RUN: %conform
// Walks a list whose nodes lie in two buffers, then steps through an address as a number.
// CASE: "push": {"address_of": "head"},
// CASE: "buffers": [
// CASE:   {"name": "head", "parts": [{"address_of": "rest", "plus": 16}, {"u32": [1, 0]}],
// CASE:    "expect": [{"offset": 8, "u32": [1, 123]}]},
// CASE:   {"name": "rest", "parts": [{"u64": [0]}, {"u32": [3, 0]}, {"address_of": "rest"}, {"u32": [2, 0]}],
// CASE:    "expect": [{"address_of": "head"}, {"u32": [3, 16]}, {"offset": 24, "u32": [7, 1]}]}]
#version 450
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; uint value, note; };
layout(push_constant) uniform Push { Node head; };

void main() {
  uint digits = 0;
  Node last;
  for (Node node = head; uvec2(node) != uvec2(0); node = node.next) {
    digits = digits * 10 + node.value;
    last = node;
  }
  head.note = digits;
  last.note = uint(uint64_t(head.next) - uint64_t(last));
  last.next = head;
  atomicAdd(last[1].value, 5);
  Node(uint64_t(last) + 16).note = 1;
}
