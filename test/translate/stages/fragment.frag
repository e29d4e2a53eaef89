// Derivatives, demoting and discarding.
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_terminate_invocation : require
layout(location = 0) in vec2 p;
layout(location = 0) out vec2 r;
void main() {
  r = fwidthFine(p) + dFdyCoarse(p);
  demote;
  if (helperInvocationEXT())
    terminateInvocation;
}

// CHECK: @ddx_fine
// CHECK-NEXT: = fabs
// CHECK-NEXT: @ddy_fine
// CHECK-NEXT: = fabs
// CHECK-NEXT: = fadd
// CHECK: @ddy_coarse
// CHECK: @demote
// CHECK-NEXT: @is_helper_invocation
// CHECK: @terminate
// CHECK-NEXT: halt
