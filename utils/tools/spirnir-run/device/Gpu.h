// The Vulkan instance and the physical device that every run shares, and what that device can do.
// It does not change once it is made.
#pragma once

#include "script/Test.h"

#include <vulkan/vulkan.h>

#include <memory>
#include <set>

namespace spirnir::runner::device {

/// fail()s unless the call succeeded. `what` follows "cannot".
void require(VkResult result, const char *what);

/// Every structure of features has this shape, so one that is newer than the headers needs no type.
struct FeatureBlock {
  VkStructureType type;
  void *next = nullptr;
  VkBool32 members[64] = {};
};

class Gpu {
public:
  /// Takes the first device with Vulkan 1.2 and a queue for both graphics and compute, or fail()s.
  Gpu();

  /// With every feature that shaders can use, but robust buffer access only if the test asks. It
  /// fail()s at a requirement that the device does not meet.
  VkDevice createDevice(const Test &test) const;

  VkPhysicalDevice handle = VK_NULL_HANDLE;
  uint32_t queueFamily = 0;
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceMemoryProperties memory{};
  VkPhysicalDeviceSubgroupProperties subgroups{};
  /// All zero if the size cannot be chosen.
  VkPhysicalDeviceSubgroupSizeControlProperties subgroupSizes{};

  bool hasFeature(std::string_view member) const { return features_.contains(member); }

private:
  struct InstanceDeleter {
    void operator()(VkInstance instance) const { vkDestroyInstance(instance, nullptr); }
  };

  bool choose(VkPhysicalDevice candidate);
  void queryFeatures();
  void queryProperties();
  bool meets(const Requirement &requirement) const;

  std::unique_ptr<VkInstance_T, InstanceDeleter> instance_;
  std::set<std::string, std::less<>> extensions_; ///< Of the instance and of the device.
  std::vector<const char *> enabled_;
  std::vector<FeatureBlock> blocks_; ///< The first has the core features.
  /// The names of the features and properties that are true.
  std::set<std::string, std::less<>> features_;
};

} // namespace spirnir::runner::device
