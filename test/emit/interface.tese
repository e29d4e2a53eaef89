// A stage keeps what links it to its neighbours, and declares no built-in that it leaves alone.
// RUN: glslangValidator -V %s -o %t.in.spv
// RUN: spirnir --emit=spv %t.in.spv | %validated \
// RUN:   | FileCheck %s --implicit-check-not=Distance --implicit-check-not=PointSize
#version 450
layout(triangles, fractional_odd_spacing, cw) in;

// CHECK-DAG: OpExecutionMode %main SpacingFractionalOdd
// CHECK-DAG: OpExecutionMode %main Xfb
// CHECK-DAG: OpDecorate %uv Location 2
// CHECK-DAG: OpDecorate %weight Location 3
layout(location = 2) in Vertex { vec2 uv; float weight; } vertices[];
// CHECK-DAG: OpDecorate %bias Patch
// CHECK-DAG: OpDecorate %bias Location 5
// CHECK-DAG: OpDecorate %bias Component 2
layout(location = 5, component = 2) patch in float bias;
// CHECK-DAG: OpDecorate %color NoPerspective
// CHECK-DAG: OpDecorate %color Centroid
// CHECK-DAG: OpDecorate %color XfbBuffer 1
// CHECK-DAG: OpDecorate %color XfbStride 32
// CHECK-DAG: OpDecorate %color Offset 16
layout(location = 0, xfb_buffer = 1, xfb_stride = 32, xfb_offset = 16)
noperspective centroid out vec3 color;
// CHECK-DAG: OpDecorate %layers Location 1
// CHECK-DAG: OpDecorate %Layer Block
// CHECK-DAG: OpMemberDecorate %Layer 1 Flat
layout(location = 1) out Layer { float depth; flat int id; } layers[2];
// CHECK-DAG: OpDecorate [[POSITION:%gl_Position[_0-9]*]] Invariant
invariant gl_Position;

void main() {
  gl_Position = gl_in[1].gl_Position;
  color = vec3(vertices[0].uv, vertices[2].weight + bias);
  layers[1].id = gl_PrimitiveID;
}
