// RUN: glslangValidator -V %s -o %t.spv
// RUN: spirnir --passes=backend %t.spv | FileCheck %s --implicit-check-not=deref_
#version 460
layout(vertices = 3) out;
layout(location = 0) in dvec3 wide[];
layout(location = 0) out dvec3 copy[];
layout(location = 4) patch out vec2 both;
layout(location = 6) patch out Block { float a; vec2 b; } blocks[2];

void main() {
  // CHECK: %[[ID:[0-9]+]] = @load_invocation_id ()
  // CHECK: 64x2 {{.*}} @load_per_vertex_input (%[[ID]], {{.*}}) (base=0, range=1, component=0, type=float, location=0)
  // CHECK: 64 {{.*}} @load_per_vertex_input (%[[ID]], {{.*}}) (base=1, range=1, component=0, type=float, location=1)
  // CHECK: @store_per_vertex_output (%{{[0-9]+}}, %[[ID]], {{.*}}) (wrmask=xy, base=0, range=1
  // CHECK: @store_per_vertex_output (%{{[0-9]+}}, %[[ID]], {{.*}}) (wrmask=x, base=1, range=1
  copy[gl_InvocationID] = wide[gl_InvocationID];
  // Writing the whole vector back would race with the other invocations.
  // CHECK-NOT: @load_output
  // CHECK: if
  // CHECK: @store_output {{.*}} (wrmask=x, base=2, range=1, component=0, type=float, location=4, io_flags=patch)
  // CHECK: if
  // CHECK: @store_output {{.*}} (wrmask=y, base=2, range=1, component=0, type=float, location=4, io_flags=patch)
  both[gl_InvocationID] = 1;
  // CHECK: @store_output {{.*}} (wrmask=xy, base=6, range=1, component=0, type=float, location=9, io_flags=patch)
  blocks[1].b = vec2(2);
  // CHECK: @store_output ({{.*}}, %[[ID]]) (wrmask=x, base=7, range=4, component=0, type=float, builtin=TessLevelOuter
  gl_TessLevelOuter[gl_InvocationID] = 3;
}
