// A clock is two words, joined where the module asks for one number.
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_ARB_shader_clock : require
#extension GL_EXT_shader_realtime_clock : require
#extension GL_ARB_gpu_shader_int64 : require
layout(binding = 0) buffer B { uint64_t joined; uvec2 words; };
void main() {
  joined = clockARB();
  words = clockRealtime2x32EXT();
}

// CHECK: [[WORDS:%[0-9]+]] = @shader_clock () (memory_scope=subgroup)
// CHECK-NEXT: = pack_64_2x32 [[WORDS]]
// CHECK: 32x2 {{.*}} = @shader_clock () (memory_scope=device)
