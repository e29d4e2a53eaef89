Buffer<float4> positions : register(t0);
ByteAddressBuffer offsets : register(t1);
RWBuffer<float4> skinned : register(u2);
RWBuffer<uint> reach : register(u3);

[numthreads(64, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
  float3 offset = asfloat(offsets.Load3(id.x << 4));
  float4 position = positions[id.x];
  skinned[id.x] = float4(position.xyz + offset * position.w, 1.0);
  InterlockedMax(reach[0], asuint(position.z));
}
