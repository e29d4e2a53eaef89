#version 450
layout(triangles) in;
layout(line_strip, max_vertices = 6) out;
layout(binding = 0) uniform Camera { mat4 viewProjection; } camera;
layout(location = 0) in vec3 normal[];
layout(location = 0) out vec3 color;

void main() {
  for (int i = 0; i < gl_in.length(); ++i) {
    gl_Position = camera.viewProjection * gl_in[i].gl_Position;
    color = vec3(1.0, 0.0, 0.0);
    EmitVertex();
    gl_Position = camera.viewProjection * (gl_in[i].gl_Position + vec4(normal[i], 0.0));
    color = vec3(0.0, 0.0, 1.0);
    EmitVertex();
    EndPrimitive();
  }
}
