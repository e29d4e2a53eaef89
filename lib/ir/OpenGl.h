// Where OpenGL's variables differ from Vulkan's.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

inline bool isForOpenGl(const Shader &shader) {
  return shader.environment() == Environment::OpenGl;
}

/// Ends an error that OpenGL's rules would not give.
inline constexpr const char *kTryOpenGl = "; for an OpenGL shader, try --env=opengl";

/// A uniform outside any block that is, or may have, numbers.
inline bool isLooseUniform(const Variable &variable) {
  const Type *inner = variable.type()->withoutArrays();
  return variable.mode() == Mode::Uniform && (inner->isValue() || inner->isAggregate());
}

/// In OpenGL a vertex input takes one location for each vector, even of four doubles.
inline bool hasWideLocations(const Shader &shader, const Variable &variable) {
  return isForOpenGl(shader) && shader.stage() == Stage::Vertex &&
         variable.mode() == Mode::ShaderIn;
}

/// The locations that all or part of an input or output takes.
inline uint32_t locationsOf(const Shader &shader, const Variable &variable, const Type *part) {
  return hasWideLocations(shader, variable) ? part->numLeaves() : part->numLocations();
}

} // namespace spirnir
