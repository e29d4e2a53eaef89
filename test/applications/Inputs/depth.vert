#version 450
layout(location = 0) in vec4 position;
layout(binding = 0) uniform Cascades { mat4 toLight[4]; } cascades;
layout(push_constant) uniform Draw { vec4 origin; uint cascade; } draw;

void main() { gl_Position = cascades.toLight[draw.cascade] * (position + draw.origin); }
