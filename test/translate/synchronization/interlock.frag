// The critical section of a fragment.
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_ARB_fragment_shader_interlock : require
layout(sample_interlock_unordered) in;
void main() {
  beginInvocationInterlockARB();
  endInvocationInterlockARB();
}

// CHECK: SampleInterlockUnorderedEXT
// CHECK: @begin_invocation_interlock
// CHECK-NEXT: @end_invocation_interlock
