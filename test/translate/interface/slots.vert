// Locations are relative to the stage's base, and each type takes its own number of them.
// RUN: glslangValidator -V %s -o %t.spv && spirnir --emit=json %t.spv | tr -d ' \n' | FileCheck %s
#version 450
struct Record { vec3 a; dvec4 b; float c[2]; };
layout(location = 3) in dvec3 wide;
layout(location = 0) out mat3 matrix;
layout(location = 3) out Record record;
layout(location = 8) out dvec3 wides[2];
layout(location = 12, component = 2) out double tail;
layout(location = 20, xfb_buffer = 1, xfb_offset = 16, xfb_stride = 32) out vec2 far;
void main() {}
// CHECK: "name":"wide"{{[^}]*}}"slot":"VERT_ATTRIB_GENERIC3"{{[^}]*}}"slots":2
// CHECK: "name":"matrix"{{[^}]*}}"slot":"VARYING_SLOT_VAR0"{{[^}]*}}"slots":3
// CHECK: "name":"record"{{[^}]*}}"slots":5
// CHECK: "name":"wides"{{[^}]*}}"slots":4
// CHECK: "name":"tail"{{[^}]*}}"location":12,"component":2
// RUN: spirnir %t.spv | FileCheck %s --check-prefix=XFB
// XFB: vec2 far (location=20, {{.*}}xfb_buffer=1{{.*}})  // VARYING_SLOT_VAR20
