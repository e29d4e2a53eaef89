// RUN: glslangValidator -V --target-env vulkan1.2 %s -o %t.spv
// RUN: spirnir --passes=backend %t.spv | FileCheck %s --implicit-check-not=deref_
#version 460
#extension GL_EXT_fragment_shader_barycentric : require
layout(location = 3) noperspective centroid in mediump vec2 uv;
layout(location = 3, component = 2) noperspective centroid in float fog;
layout(location = 5) flat in int pick;
layout(location = 7) in vec4 layers[3];
layout(location = 10) pervertexEXT in float corners[3];
layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 blend;

void main() {
  // CHECK: %[[W:[0-9]+]] = @load_barycentric_centroid () (interp_mode=noperspective)
  // CHECK: 32x2 {{.*}} @load_interpolated_input (%[[W]], {{.*}}) (base=0, range=1, component=0, type=float, location=3, io_flags=centroid, mediump)
  // CHECK: @store_output {{.*}} (wrmask=x, base=0, range=1, component=0, type=float, location=0)
  color.x = length(uv);
  // CHECK: @load_interpolated_input {{.*}} (base=0, range=1, component=2, type=float, location=3
  color.y = fog;
  // CHECK: %[[PICK:[0-9]+]] = @load_input {{.*}} (base=1, range=1, component=0, type=int, location=5)
  // CHECK: %[[AT:[0-9]+]] = @load_barycentric_at_sample (%{{[0-9]+}} (2))
  // CHECK: @load_interpolated_input (%[[AT]], %[[PICK]]) (base=2, range=3, component=0, type=float, location=7)
  // CHECK: @store_output {{.*}} (wrmask=xyzw, dual_source_index=1, base=1, range=1, component=0, type=float, location=0)
  blend = interpolateAtSample(layers[pick], 2);
  // CHECK: @load_input_vertex (%{{[0-9]+}} (2), %{{[0-9]+}} (0)) (base=5, {{.*}}location=10
  color.z = corners[2];
  // CHECK: 32x4 {{.*}} @load_frag_coord ()
  // CHECK: @load_sample_mask_in (%{{[0-9]+}} (0))
  // CHECK: @store_output {{.*}}builtin=FragDepth
  gl_FragDepth = gl_FragCoord.z * gl_SampleMaskIn[0];
}
