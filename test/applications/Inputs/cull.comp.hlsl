StructuredBuffer<float4> spheres : register(t0);
RWByteAddressBuffer draws : register(u1);
cbuffer Frustum : register(b2) { float4 planes[6]; };

[numthreads(32, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
  float4 sphere = spheres[id.x];
  for (uint i = 0; i < 6; ++i)
    if (dot(float4(sphere.xyz, 1.0), planes[i]) + sphere.w < 0.0)
      return;
  uint slot;
  draws.InterlockedAdd(0, 1u, slot);
  draws.Store2(slot * 8 + 4, uint2(id.x, asuint(sphere.w)));
}
