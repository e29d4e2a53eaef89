#version 450
layout(local_size_x = 128) in;
struct Particle { vec4 position; vec4 velocity; };
layout(binding = 0) buffer Particles { Particle particles[]; };
layout(binding = 1) uniform Step { vec4 attractor; float seconds; uint count; } now;

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= now.count)
    return;
  Particle particle = particles[i];
  vec3 pull = now.attractor.xyz - particle.position.xyz;
  particle.velocity.xyz += pull * inversesqrt(dot(pull, pull) + 0.01) * now.seconds;
  particles[i].position = particle.position + particle.velocity * now.seconds;
  particles[i].velocity = particle.velocity;
}
