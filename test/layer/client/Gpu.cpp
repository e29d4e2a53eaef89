#include "Gpu.h"

#include <cstdio>
#include <cstdlib>

void check(VkResult result, const char *what) {
  if (result == VK_SUCCESS)
    return;
  std::fprintf(stderr, "%s failed with VkResult %d\n", what, result);
  std::_Exit(1);
}

VkInstance createInstance() {
  VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};
  VkInstance instance;
  check(vkCreateInstance(&info, nullptr, &instance), "vkCreateInstance");
  return instance;
}

Gpu::Gpu(VkInstance instance) {
  createDevice(instance);
  bind(createBuffer());
  VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  check(vkCreateCommandPool(device_, &pool, nullptr, &commandPool_), "vkCreateCommandPool");
}

void Gpu::createDevice(VkInstance instance) {
  uint32_t count = 1;
  VkPhysicalDevice physical;
  check(vkEnumeratePhysicalDevices(instance, &count, &physical), "vkEnumeratePhysicalDevices");

  VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT,
      .graphicsPipelineLibrary = true};
  VkPhysicalDeviceVulkan13Features core{.sType =
                                            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                        .pNext = &libraries,
                                        .dynamicRendering = true};
  VkPhysicalDeviceFeatures features{.vertexPipelineStoresAndAtomics = true,
                                    .fragmentStoresAndAtomics = true};
  const char *extensions[] = {"VK_KHR_pipeline_library", "VK_EXT_graphics_pipeline_library"};
  float priority = 1;
  VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                .queueCount = 1,
                                .pQueuePriorities = &priority};
  VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                          .pNext = &core,
                          .queueCreateInfoCount = 1,
                          .pQueueCreateInfos = &queue,
                          .enabledExtensionCount = 2,
                          .ppEnabledExtensionNames = extensions,
                          .pEnabledFeatures = &features};
  check(vkCreateDevice(physical, &info, nullptr, &device_), "vkCreateDevice");
}

VkBuffer Gpu::createBuffer() {
  VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .size = sizeof(Buffer),
                          .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  VkBuffer buffer;
  check(vkCreateBuffer(device_, &info, nullptr, &buffer), "vkCreateBuffer");
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_, buffer, &needs);
  // Lavapipe's one memory type is visible to the host and coherent.
  VkMemoryAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .allocationSize = needs.size};
  VkDeviceMemory memory;
  check(vkAllocateMemory(device_, &allocation, nullptr, &memory), "vkAllocateMemory");
  check(vkBindBufferMemory(device_, buffer, memory, 0), "vkBindBufferMemory");
  check(vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &mapped_), "vkMapMemory");
  return buffer;
}

void Gpu::bind(VkBuffer buffer) {
  constexpr VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  VkDescriptorSetLayoutBinding binding{0, type, 1, VK_SHADER_STAGE_ALL};
  VkDescriptorSetLayoutCreateInfo setInfo{.sType =
                                              VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                          .bindingCount = 1,
                                          .pBindings = &binding};
  VkDescriptorSetLayout setLayout;
  check(vkCreateDescriptorSetLayout(device_, &setInfo, nullptr, &setLayout),
        "vkCreateDescriptorSetLayout");
  VkPipelineLayoutCreateInfo layoutInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = 1,
                                        .pSetLayouts = &setLayout};
  check(vkCreatePipelineLayout(device_, &layoutInfo, nullptr, &layout_), "vkCreatePipelineLayout");

  VkDescriptorPoolSize size{type, 1};
  VkDescriptorPoolCreateInfo poolInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                      .maxSets = 1,
                                      .poolSizeCount = 1,
                                      .pPoolSizes = &size};
  VkDescriptorSetAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &setLayout};
  check(vkCreateDescriptorPool(device_, &poolInfo, nullptr, &allocation.descriptorPool),
        "vkCreateDescriptorPool");
  check(vkAllocateDescriptorSets(device_, &allocation, &set_), "vkAllocateDescriptorSets");
  VkDescriptorBufferInfo range{buffer, 0, VK_WHOLE_SIZE};
  VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                             .dstSet = set_,
                             .descriptorCount = 1,
                             .descriptorType = type,
                             .pBufferInfo = &range};
  vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
}

Gpu::Buffer Gpu::run(VkPipeline pipeline, VkPipelineBindPoint bindPoint) {
  Buffer &buffer = *static_cast<Buffer *>(mapped_);
  buffer = {};
  VkCommandBufferAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = commandPool_,
                                         .commandBufferCount = 1};
  VkCommandBuffer commands;
  check(vkAllocateCommandBuffers(device_, &allocation, &commands), "vkAllocateCommandBuffers");
  VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands, &begin), "vkBeginCommandBuffer");
  vkCmdBindPipeline(commands, bindPoint, pipeline);
  vkCmdBindDescriptorSets(commands, bindPoint, layout_, 0, 1, &set_, 0, nullptr);
  if (bindPoint == VK_PIPELINE_BIND_POINT_COMPUTE) {
    vkCmdDispatch(commands, 1, 1, 1);
  } else {
    VkRenderingInfo onePixel{
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = {{0, 0}, {1, 1}}, .layerCount = 1};
    vkCmdBeginRendering(commands, &onePixel);
    vkCmdDraw(commands, 1, 1, 0, 0);
    vkCmdEndRendering(commands);
  }
  check(vkEndCommandBuffer(commands), "vkEndCommandBuffer");

  VkQueue queue;
  vkGetDeviceQueue(device_, 0, 0, &queue);
  VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                      .commandBufferCount = 1,
                      .pCommandBuffers = &commands};
  check(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE), "vkQueueSubmit");
  check(vkQueueWaitIdle(queue), "vkQueueWaitIdle");
  return buffer;
}
