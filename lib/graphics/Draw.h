// Filled triangles, from a vertex shader through a fragment shader into attachments. It exists to
// judge IR on whole pipelines, so it has what shaders can tell and refuses the rest by name.
//
// Vertices.h shades the vertices and assembles them. Triangle.h clips one triangle and says what it
// covers, and with which weights. Fragments.h gathers covered quads into batches and shades them.
// Attachments.h tests and writes one fragment.
#pragma once

#include "graphics/DrawCall.h"
#include "interpret/Interpreter.h"

namespace spirnir::graphics {

/// It may fail(), and then `outcome` says where a shader stopped.
void draw(const DrawCall &draw, interpret::Job &job, interpret::Outcome &outcome);

} // namespace spirnir::graphics
