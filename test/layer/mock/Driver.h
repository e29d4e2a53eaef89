/// A driver that compiles nothing, and the part of a loader that puts the layer above it.
///
/// For each shader that it is given, the driver prints a line, and writes the code to "N.got.spv".
#pragma once

#include "layer/Vulkan.h"

struct MockDevice {
  VkDevice handle;
  /// The layer's.
  PFN_vkGetDeviceProcAddr lookUp;
};

/// With `hasHeaps` it offers VK_EXT_descriptor_heap, with sizes of 8, 24 and 40 bytes.
MockDevice createMockDevice(bool hasHeaps, bool isRobust);
