// The device's copies of a test's resources. A buffer is in memory that the host can see. An image
// is filled from such a buffer and copied back to it around each command that uses it, and stays in
// the general layout. Everything here may fail().
#pragma once

#include "device/Objects.h"

namespace spirnir::runner::device {

struct HostBuffer {
  VkBuffer handle = VK_NULL_HANDLE;
  uint8_t *data = nullptr;
};

HostBuffer makeHostBuffer(Objects &owner, uint64_t size);
VkImageAspectFlags aspectsOf(const graphics::TexelFormat &format);
/// Makes everything before it, on the device or the host, come before everything after it.
void recordFullBarrier(VkCommandBuffer commands);

class Mirrors {
public:
  Mirrors(Test &test, Objects &owner) : test_(test), owner_(owner) {}

  /// Each of these notes that the next command uses the resource.
  VkBuffer buffer(uint32_t resource);
  VkImage image(uint32_t resource, VkImageUsageFlags usage);
  /// The resource's bytes, with the device's addresses in place of the interpreter's.
  std::vector<uint8_t> relocated(uint32_t position);

  /// In order, around one command.
  void recordUploads(VkCommandBuffer commands);
  void recordDownloads(VkCommandBuffer commands);
  void finishDownloads();

private:
  struct Mirror {
    HostBuffer buffer, staging;
    VkImage image = VK_NULL_HANDLE;
    VkImageUsageFlags usage = 0;
    bool isLaidOut = false;
  };

  void createImage(const Resource &resource, Mirror &mirror);
  VkDeviceAddress addressOf(uint32_t resource);
  void restoreAddresses(Resource &resource);

  Test &test_;
  Objects &owner_;
  std::map<uint32_t, Mirror> mirrors_;
  std::set<uint32_t> usedBuffers_, usedImages_;
};

} // namespace spirnir::runner::device
