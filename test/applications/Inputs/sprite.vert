#version 450
layout(location = 0) in vec2 corner;
layout(location = 1) in vec2 atlasCoord;
layout(location = 2) in vec4 tint;
layout(push_constant) uniform Placement { vec2 scale; vec2 shift; } placement;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;
out gl_PerVertex { vec4 gl_Position; };

void main() {
  uv = atlasCoord;
  color = tint;
  gl_Position = vec4(corner * placement.scale + placement.shift, 0.0, 1.0);
}
