// Each phi is told apart by its size, and its register says whether it diverges.
// RUN: glslangValidator -V --target-env vulkan1.2 %s -o %t.spv
// RUN: spirnir --passes=driver,convert_from_ssa %t.spv | FileCheck %s
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint n; uvec2 a; uvec3 b; uvec4 c; uint64_t d; u64vec2 e; u64vec3 f; u64vec4 g; };

void main() {
  uint id = gl_LocalInvocationIndex;
  // CHECK-DAG: @decl_reg () (num_components=2, bit_size=32){{$}}
  uvec2 uniformBranch = uvec2(1);
  if (gl_WorkGroupID.x < subgroupBroadcastFirst(id))
    uniformBranch = a;
  a = uniformBranch;

  // CHECK-DAG: @decl_reg () (num_components=3, bit_size=32, divergent=1)
  uvec3 divergentBranch = uvec3(1);
  if (id < n)
    divergentBranch = b;
  b = divergentBranch;

  // Those that are still in the loop agree on the counter; afterwards they do not.
  // CHECK-DAG: @decl_reg () (num_components=4, bit_size=32){{$}}
  uvec4 counter = uvec4(0);
  while (counter.x < id)
    counter += 1;
  // CHECK-DAG: @decl_reg () (num_components=1, bit_size=64, divergent=1)
  uint64_t afterLoop = 1;
  if (counter.y < n)
    afterLoop = d;
  d = afterLoop;

  // CHECK-DAG: @decl_reg () (num_components=2, bit_size=64){{$}}
  // CHECK-DAG: @decl_reg () (num_components=3, bit_size=64, divergent=1)
  u64vec3 skipped = u64vec3(0);
  for (u64vec2 i = u64vec2(0); i.x < n; i += 1) {
    if (id == i.y)
      continue;
    skipped += 1;
  }
  f = skipped;
}
