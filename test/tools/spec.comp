// RUN: glslangValidator -V --quiet %s -o %t.spv
// DEFINE: %{stored} = --emit=spv -o - %t.spv | spirv-dis - | FileCheck %s

// RUN: spirnir --spec=0=010 --spec=1=-7 --spec=2=2.5e-1 --spec=3=true %{stored}
// RUN: spirnir --spec=0=0xa,1=hex:f9ffffff,2=hex:0000803e,3=1 %{stored}
// RUN: spirnir --spec=0=3 --spec=0=10,1=-0x7,2=.25,3=hex:01000000 %{stored}
// CHECK-DAG: OpConstant %uint 10{{$}}
// CHECK-DAG: OpConstant %{{int -7|uint 4294967289}}{{$}}
// CHECK-DAG: OpConstant %float 0.25{{$}}
// CHECK-DAG: OpConstantTrue

// RUN: spirnir --spec=9=1 %t.spv 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: warning: --spec: the module has no constant with SpecId 9

#version 450
layout(constant_id = 0) const uint count = 0;
layout(constant_id = 1) const int offset = 0;
layout(constant_id = 2) const float scale = 0;
layout(constant_id = 3) const bool enabled = false;
layout(binding = 0) buffer Results { uint a; int b; float c; };
shared bool d;

void main() {
  a = count;
  b = offset;
  c = scale;
  d = enabled;
}
