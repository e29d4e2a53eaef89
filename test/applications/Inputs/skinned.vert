#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in uvec4 joints;
layout(location = 3) in vec4 weights;
layout(set = 0, binding = 0) uniform Camera { mat4 viewProjection; float time; } camera;
layout(set = 1, binding = 0) readonly buffer Pose { mat4 bones[]; };
layout(location = 0) out Surface { vec3 position; vec3 normal; flat uint instance; } surface;

void main() {
  mat4 skin = weights.x * bones[joints.x] + weights.y * bones[joints.y];
  vec4 world = skin * vec4(position, 1.0);
  world.y += 0.1 * sin(camera.time + world.x);
  surface.position = world.xyz;
  surface.normal = normalize(transpose(mat3(skin)) * normal);
  surface.instance = uint(gl_InstanceIndex);
  gl_Position = camera.viewProjection * world;
}
