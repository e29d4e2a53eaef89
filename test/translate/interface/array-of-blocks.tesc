// An array of blocks beyond the per-vertex level stays whole, and is a patch variable if its members
// are. Patch variables have locations of their own.
// RUN: glslangValidator -V %s -o %t.spv && spirnir %t.spv | FileCheck %s
#version 450
layout(vertices = 3) out;
layout(location = 1) patch out Shared { vec2 a; float b; } both[2];
void main() { both[1].b = 1.0; gl_TessLevelInner[0] = 2.0; }
// CHECK: decl_var shader_out Shared[2] both (location=1, patch)  // VARYING_SLOT_PATCH1
// CHECK: decl_var shader_out float[2] gl_TessLevelInner ({{.*}}patch{{.*}})  // VARYING_SLOT_TESS_LEVEL_INNER
// CHECK: // &both[1].b (shader_out float)
