// Tile images read the attachments at the fragment's own place.
// REQUIRES: new-spirv-tools
// RUN: %every-layer | FileCheck %s
#version 460
#extension GL_EXT_shader_tile_image : require
layout(location = 1) tileImageEXT highp attachmentEXT color;
layout(location = 0) out vec4 r;
void main() {
  r = colorAttachmentReadEXT(color, 2) * depthAttachmentReadEXT() * stencilAttachmentReadEXT();
}

// CHECK: 32x4 {{.*}} = @load_tile_color (%[[#]], %[[#]] (2))
// CHECK: = @load_tile_depth
// CHECK: = @load_tile_stencil
