struct Corner {
  [[vk::location(0)]] float3 position : POSITION;
  [[vk::location(1)]] float3 normal : NORMAL;
  [[vk::location(2)]] float2 uv : TEXCOORD;
};
struct Varyings {
  float4 position : SV_Position;
  [[vk::location(0)]] float3 normal : NORMAL;
  [[vk::location(1)]] float2 uv : TEXCOORD;
};
struct Camera { float4x4 projection; float4x4 view; };
cbuffer Frame : register(b0) { Camera camera; };

Varyings main(Corner corner) {
  Varyings result = (Varyings)0;
  result.position = mul(camera.projection, mul(camera.view, float4(corner.position, 1.0)));
  result.normal = mul((float3x3)camera.view, corner.normal);
  result.uv = corner.uv;
  return result;
}
