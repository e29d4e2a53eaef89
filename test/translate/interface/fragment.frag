// Members of a plain struct keep their interpolation, and two sources for blending share a location.
// RUN: glslangValidator -V %s -o %t.spv && spirnir %t.spv | FileCheck %s
// RUN: spirnir --view-index-is-input %t.spv | FileCheck %s --check-prefix=VIEW
#version 450
#extension GL_EXT_multiview : require
layout(location = 40) in Inputs { flat int id; noperspective centroid vec2 uv; };
layout(location = 0, index = 0) out vec4 first;
layout(location = 0, index = 1) out mediump vec4 second;
void main() { first = vec4(uv, id, gl_ViewIndex); }
// CHECK-DAG: shader_in int id (location=40, interp=flat)  // VARYING_SLOT_VAR40
// CHECK-DAG: shader_in vec2 uv (location=41, interp=noperspective, centroid)
// CHECK-DAG: shader_out vec4 first (location=0)  // FRAG_RESULT_DATA0
// CHECK-DAG: shader_out vec4 second ({{.*}}index=1{{.*}})  // FRAG_RESULT_DATA0
// CHECK-DAG: system_value int gl_ViewIndex
// VIEW: shader_in int gl_ViewIndex {{.*}} // VARYING_SLOT_VIEW_INDEX
