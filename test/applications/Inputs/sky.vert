#version 450
layout(location = 0) in vec3 position;
layout(binding = 0) uniform Camera { mat4 projection; mat4 rotation; };
layout(location = 0) out vec3 direction;

void main() {
  direction = position;
  direction.y *= -1.0;
  gl_Position = (projection * rotation * vec4(position, 1.0)).xyww;
}
