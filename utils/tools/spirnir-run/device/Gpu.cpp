#include "device/Gpu.h"

#include "script/Scanner.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace spirnir::runner::device {
namespace {

/// A structure of features, with its members in order, and what brings it.
struct FeatureSource {
  uint32_t type;
  const char *extension;
  StringRef members;
  uint32_t version = 0;
};

// Types are numbers, since the oldest supported headers lack some of the names.
// clang-format off
constexpr FeatureSource kFeatureSources[] = {
    {1000059000, nullptr,
#define SPIRNIR_CORE_FEATURE(member) #member " "
#include "script/Features.def"
    },
    {49, nullptr,
     "storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16 "
     "storageInputOutput16 multiview multiviewGeometryShader multiviewTessellationShader "
     "variablePointersStorageBuffer variablePointers protectedMemory samplerYcbcrConversion "
     "shaderDrawParameters"},
    {51, nullptr,
     "samplerMirrorClampToEdge drawIndirectCount storageBuffer8BitAccess "
     "uniformAndStorageBuffer8BitAccess storagePushConstant8 shaderBufferInt64Atomics "
     "shaderSharedInt64Atomics shaderFloat16 shaderInt8 descriptorIndexing "
     "shaderInputAttachmentArrayDynamicIndexing shaderUniformTexelBufferArrayDynamicIndexing "
     "shaderStorageTexelBufferArrayDynamicIndexing shaderUniformBufferArrayNonUniformIndexing "
     "shaderSampledImageArrayNonUniformIndexing shaderStorageBufferArrayNonUniformIndexing "
     "shaderStorageImageArrayNonUniformIndexing shaderInputAttachmentArrayNonUniformIndexing "
     "shaderUniformTexelBufferArrayNonUniformIndexing "
     "shaderStorageTexelBufferArrayNonUniformIndexing "
     "descriptorBindingUniformBufferUpdateAfterBind "
     "descriptorBindingSampledImageUpdateAfterBind "
     "descriptorBindingStorageImageUpdateAfterBind "
     "descriptorBindingStorageBufferUpdateAfterBind "
     "descriptorBindingUniformTexelBufferUpdateAfterBind "
     "descriptorBindingStorageTexelBufferUpdateAfterBind "
     "descriptorBindingUpdateUnusedWhilePending descriptorBindingPartiallyBound "
     "descriptorBindingVariableDescriptorCount runtimeDescriptorArray samplerFilterMinmax "
     "scalarBlockLayout imagelessFramebuffer uniformBufferStandardLayout "
     "shaderSubgroupExtendedTypes separateDepthStencilLayouts hostQueryReset timelineSemaphore "
     "bufferDeviceAddress bufferDeviceAddressCaptureReplay bufferDeviceAddressMultiDevice "
     "vulkanMemoryModel vulkanMemoryModelDeviceScope "
     "vulkanMemoryModelAvailabilityVisibilityChains shaderOutputViewportIndex "
     "shaderOutputLayer subgroupBroadcastDynamicId"},
    {53, nullptr,
     "robustImageAccess inlineUniformBlock descriptorBindingInlineUniformBlockUpdateAfterBind "
     "pipelineCreationCacheControl privateData shaderDemoteToHelperInvocation "
     "shaderTerminateInvocation subgroupSizeControl computeFullSubgroups synchronization2 "
     "textureCompressionASTC_HDR shaderZeroInitializeWorkgroupMemory dynamicRendering "
     "shaderIntegerDotProduct maintenance4",
     VK_API_VERSION_1_3},
    {1000141000, "VK_KHR_shader_bfloat16", "shaderBFloat16Type shaderBFloat16DotProduct"},
    {1000181000, "VK_KHR_shader_clock", "shaderSubgroupClock shaderDeviceClock"},
    {1000201000, "VK_KHR_compute_shader_derivatives",
     "computeDerivativeGroupQuads computeDerivativeGroupLinear"},
    {1000203000, "VK_KHR_fragment_shader_barycentric", "fragmentShaderBarycentric"},
    {1000234000, "VK_EXT_shader_image_atomic_int64", "shaderImageInt64Atomics"},
    {1000235000, "VK_KHR_shader_quad_control", "shaderQuadControl"},
    {1000251000, "VK_EXT_fragment_shader_interlock",
     "fragmentShaderSampleInterlock fragmentShaderPixelInterlock"},
    {1000260000, "VK_EXT_shader_atomic_float",
     "shaderBufferFloat32Atomics shaderBufferFloat32AtomicAdd"},
    {1000273000, "VK_EXT_shader_atomic_float2", "shaderBufferFloat16Atomics"},
    {1000323000, "VK_KHR_shader_subgroup_uniform_control_flow", "shaderSubgroupUniformControlFlow"},
    {1000336000, "VK_KHR_workgroup_memory_explicit_layout",
     "workgroupMemoryExplicitLayout workgroupMemoryExplicitLayoutScalarBlockLayout "
     "workgroupMemoryExplicitLayout8BitAccess workgroupMemoryExplicitLayout16BitAccess"},
    {1000356000, "VK_EXT_primitive_topology_list_restart",
     "primitiveTopologyListRestart primitiveTopologyPatchListRestart"},
    {1000387000, "VK_KHR_shader_untyped_pointers", "shaderUntypedPointers"},
    {1000416000, "VK_KHR_shader_subgroup_rotate",
     "shaderSubgroupRotate shaderSubgroupRotateClustered"},
    {1000421000, "VK_EXT_depth_clamp_zero_one", "depthClampZeroOne"},
    {1000434000, "VK_KHR_shader_maximal_reconvergence", "shaderMaximalReconvergence"},
    {1000506000, "VK_KHR_cooperative_matrix", "cooperativeMatrix"},
    {1000528000, "VK_KHR_shader_float_controls2", "shaderFloatControls2"},
    {1000544000, "VK_KHR_shader_expect_assume", "shaderExpectAssume"},
    {1000558000, "VK_KHR_shader_relaxed_extended_instruction", "shaderRelaxedExtendedInstruction"},
    {1000564000, "VK_EXT_shader_replicated_composites", "shaderReplicatedComposites"},
    {1000567000, "VK_EXT_shader_float8", "shaderFloat8"},
};
// clang-format on

/// Those that shaders may need and that have no features.
constexpr const char *kPlainExtensions[] = {
    "VK_EXT_shader_stencil_export", "VK_EXT_shader_subgroup_ballot", "VK_EXT_shader_subgroup_vote"};

template <class T, class Query> std::vector<T> enumerate(Query query) {
  uint32_t count = 0;
  query(&count, nullptr);
  std::vector<T> items(count);
  query(&count, items.data());
  items.resize(count);
  return items;
}

void *chain(std::vector<FeatureBlock> &blocks) {
  for (size_t i = 1; i < blocks.size(); ++i)
    blocks[i - 1].next = &blocks[i];
  return blocks.data();
}

} // namespace

void require(VkResult result, const char *what) {
  if (result != VK_SUCCESS)
    fail("the device cannot ", what, " (VkResult ", static_cast<int>(result), ")");
}

Gpu::Gpu() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "spirnir-run",
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  if (vkCreateInstance(&info, nullptr, &instance) != VK_SUCCESS)
    fail("there is no Vulkan device: no driver can be loaded");
  instance_.reset(instance);
  const std::vector<VkPhysicalDevice> candidates =
      enumerate<VkPhysicalDevice>([&](uint32_t *count, VkPhysicalDevice *all) {
        vkEnumeratePhysicalDevices(instance, count, all);
      });
  if (llvm::none_of(candidates, [&](VkPhysicalDevice candidate) { return choose(candidate); }))
    fail("there is no Vulkan device", candidates.empty() ? "" : " with version 1.2 and graphics");

  for (bool ofDevice : {false, true})
    for (const VkExtensionProperties &extension :
         enumerate<VkExtensionProperties>([&](uint32_t *count, VkExtensionProperties *all) {
           ofDevice ? vkEnumerateDeviceExtensionProperties(handle, nullptr, count, all)
                    : vkEnumerateInstanceExtensionProperties(nullptr, count, all);
         }))
      extensions_.insert(extension.extensionName);
  vkGetPhysicalDeviceMemoryProperties(handle, &memory);
  queryFeatures();
  queryProperties();
}

bool Gpu::choose(VkPhysicalDevice candidate) {
  handle = candidate;
  vkGetPhysicalDeviceProperties(handle, &properties);
  const std::vector<VkQueueFamilyProperties> families =
      enumerate<VkQueueFamilyProperties>([&](uint32_t *count, VkQueueFamilyProperties *all) {
        vkGetPhysicalDeviceQueueFamilyProperties(handle, count, all);
      });
  constexpr VkQueueFlags kNeeded = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  for (queueFamily = 0; queueFamily < families.size(); ++queueFamily)
    if ((families[queueFamily].queueFlags & kNeeded) == kNeeded)
      return properties.apiVersion >= VK_API_VERSION_1_2;
  return false;
}

void Gpu::queryFeatures() {
  std::vector<StringRef> members;
  for (const FeatureSource &source : kFeatureSources) {
    if (properties.apiVersion < source.version ||
        (source.extension && !extensions_.contains(source.extension)))
      continue;
    blocks_.push_back({static_cast<VkStructureType>(source.type)});
    members.push_back(source.members);
    if (source.extension)
      enabled_.push_back(source.extension);
  }
  for (const char *extension : kPlainExtensions)
    if (extensions_.contains(extension))
      enabled_.push_back(extension);
  vkGetPhysicalDeviceFeatures2(handle, static_cast<VkPhysicalDeviceFeatures2 *>(chain(blocks_)));
  for (auto [block, names] : llvm::zip(blocks_, members)) {
    const VkBool32 *value = block.members;
    for (StringRef name : llvm::split(names.trim(), ' '))
      if (*value++)
        features_.insert(name.str());
  }
}

void Gpu::queryProperties() {
  VkPhysicalDeviceFloatControlsProperties floats{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
  subgroupSizes = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
  subgroups = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, .pNext = &floats};
  floats.pNext = hasFeature("subgroupSizeControl") ? &subgroupSizes : nullptr;
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                  .pNext = &subgroups};
  vkGetPhysicalDeviceProperties2(handle, &all);
  subgroups.pNext = nullptr;

  auto addFlags = [&](uint32_t flags, StringRef names) {
    for (StringRef name : llvm::split(names, ' ')) {
      if (flags & 1)
        features_.insert(name.str());
      flags >>= 1;
    }
  };
  addFlags(subgroups.supportedOperations,
           "basic vote arithmetic ballot shuffle shuffleRelative clustered quad");
  addFlags(subgroups.supportedStages,
           "vertex tessellationControl tessellationEvaluation geometry fragment compute");
#define SPIRNIR_FLOAT_CONTROL(mode)                                                                \
  addFlags(floats.mode##16 | floats.mode##32 << 1 | floats.mode##64 << 2,                          \
           #mode "16 " #mode "32 " #mode "64")
  SPIRNIR_FLOAT_CONTROL(shaderSignedZeroInfNanPreserveFloat);
  SPIRNIR_FLOAT_CONTROL(shaderDenormPreserveFloat);
  SPIRNIR_FLOAT_CONTROL(shaderDenormFlushToZeroFloat);
  SPIRNIR_FLOAT_CONTROL(shaderRoundingModeRTEFloat);
  SPIRNIR_FLOAT_CONTROL(shaderRoundingModeRTZFloat);
#undef SPIRNIR_FLOAT_CONTROL
}

/// A member's name is unique, whatever a script calls its structure.
bool Gpu::meets(const Requirement &requirement) const {
  const std::string &name = requirement.name;
  return requirement.kind >= Requirement::Kind::DeviceExtension
             ? extensions_.contains(name)
             : hasFeature(name.substr(name.rfind('.') + 1));
}

VkDevice Gpu::createDevice(const Test &test) const {
  std::vector<FeatureBlock> blocks = blocks_;
  std::vector<const char *> extensions = enabled_;
  VkBool32 &robustBufferAccess = blocks.front().members[0];
  robustBufferAccess = VK_FALSE;
  for (const Requirement &requirement : test.requirements) {
    if (!meets(requirement))
      atLine(requirement.line,
             [&] { fail(+properties.deviceName, " is not known to have ", requirement.name); });
    robustBufferAccess |= requirement.name == "robustBufferAccess";
    // A VkScript does not tell the instance's extensions from the device's.
    if (requirement.kind == Requirement::Kind::DeviceExtension &&
        requirement.name != "VK_KHR_get_physical_device_properties2" &&
        !llvm::is_contained(extensions, requirement.name))
      extensions.push_back(requirement.name.c_str());
  }
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queueFamily,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = chain(blocks),
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  VkDevice device = VK_NULL_HANDLE;
  require(vkCreateDevice(handle, &info, nullptr, &device), "be opened");
  return device;
}

} // namespace spirnir::runner::device
