Texture2D albedo : register(t1);
SamplerState bilinear : register(s2);
cbuffer Frame : register(b0) { float4 sun; float4 rim; };

float4 main([[vk::location(0)]] float3 normal : NORMAL,
            [[vk::location(1)]] float2 uv : TEXCOORD) : SV_Target {
  float light = dot(normalize(normal), sun.xyz);
  float band = light < 0.25 ? 0.3 : light < 0.7 ? 0.65 : 1.0;
  return float4(lerp(albedo.Sample(bilinear, uv).rgb * band, rim.rgb, saturate(-light)), 1.0);
}
