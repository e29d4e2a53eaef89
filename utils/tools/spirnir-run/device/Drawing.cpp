#include "device/Drawing.h"

#include "support/Failure.h"

#include <cstring>

namespace spirnir::runner::device {
namespace {

VkStencilOpState describeStencil(const graphics::StencilState &face) {
  return {static_cast<VkStencilOp>(face.failOp),
          static_cast<VkStencilOp>(face.passOp),
          static_cast<VkStencilOp>(face.depthFailOp),
          static_cast<VkCompareOp>(face.compareOp),
          face.compareMask,
          face.writeMask,
          face.reference};
}

VkPipelineDepthStencilStateCreateInfo describeTests(const graphics::PipelineState &state) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
          .depthTestEnable = state.depth.test,
          .depthWriteEnable = state.depth.write,
          .depthCompareOp = static_cast<VkCompareOp>(state.depth.compareOp),
          .depthBoundsTestEnable = state.depth.boundsTest,
          .stencilTestEnable = state.stencilTest,
          .front = describeStencil(state.front),
          .back = describeStencil(state.back),
          .minDepthBounds = state.depth.minBound,
          .maxDepthBounds = state.depth.maxBound};
}

VkPipelineRasterizationStateCreateInfo describeRasterizer(const graphics::PipelineState &state) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
          .depthClampEnable = state.depth.clamp,
          .rasterizerDiscardEnable = state.rasterizerDiscard,
          .polygonMode = static_cast<VkPolygonMode>(state.polygonMode),
          .cullMode = static_cast<VkCullModeFlags>(state.cullMode),
          .frontFace = static_cast<VkFrontFace>(state.frontFace),
          .depthBiasEnable = state.depth.bias,
          .depthBiasConstantFactor = state.depth.biasConstant,
          .depthBiasClamp = state.depth.biasClamp,
          .depthBiasSlopeFactor = state.depth.biasSlope,
          .lineWidth = state.lineWidth};
}

VkPipelineColorBlendAttachmentState describeBlend(const graphics::PipelineState &state) {
  return {state.blends,
          static_cast<VkBlendFactor>(state.color.src),
          static_cast<VkBlendFactor>(state.color.dst),
          static_cast<VkBlendOp>(state.color.op),
          static_cast<VkBlendFactor>(state.alpha.src),
          static_cast<VkBlendFactor>(state.alpha.dst),
          static_cast<VkBlendOp>(state.alpha.op),
          state.colorWriteMask};
}

} // namespace

Drawing::Drawing(Test &test, const Draw &draw, std::span<const uint32_t> indices,
                 const Stages &stages, VkPipelineLayout layout, Mirrors &mirrors, Objects &owner)
    : test_(test), draw_(draw), pipeline_(test.pipelines[draw.pipeline]), mirrors_(mirrors),
      owner_(owner) {
  createRenderPass();
  bindVertices();
  if (draw.range.indexed) {
    indices_ = makeHostBuffer(owner, indices.size_bytes());
    std::memcpy(indices_.data, indices.data(), indices.size_bytes());
  }
  createPipeline(stages, layout);
}

VkAttachmentReference Drawing::attach(Attachment attachment) {
  const graphics::ImageShape &shape = *test_.resources[attachment.resource].shape;
  VkImage image = mirrors_.image(
      attachment.resource, shape.format->isColor() ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                                   : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
  views_.push_back(createView(owner_, image, shape, aspectsOf(*shape.format), attachment.level, 1));
  // The operations that are left out load and store.
  attachments_.push_back({.format = static_cast<VkFormat>(shape.format->number),
                          .samples = static_cast<VkSampleCountFlagBits>(shape.samples),
                          .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                          .finalLayout = VK_IMAGE_LAYOUT_GENERAL});
  return {countOf(attachments_) - 1, VK_IMAGE_LAYOUT_GENERAL};
}

void Drawing::createRenderPass() {
  const uint32_t locations = pipeline_.colors.rbegin()->first + 1;
  if (const uint32_t most = owner_.gpu.properties.limits.maxColorAttachments; locations > most)
    fail("the device has only ", most, " colour attachments");
  colors_.resize(locations, {VK_ATTACHMENT_UNUSED});
  std::vector<VkAttachmentReference> resolves = colors_;
  auto resolve = pipeline_.resolves.begin();
  for (const auto &[location, attachment] : pipeline_.colors) {
    colors_[location] = attach(attachment);
    if (resolve != pipeline_.resolves.end())
      resolves[location] = attach(*resolve++);
  }
  const VkAttachmentReference depth = pipeline_.depthStencil
                                          ? attach(*pipeline_.depthStencil)
                                          : VkAttachmentReference{VK_ATTACHMENT_UNUSED};
  const VkSubpassDescription subpass{.colorAttachmentCount = locations,
                                     .pColorAttachments = colors_.data(),
                                     .pResolveAttachments = resolves.data(),
                                     .pDepthStencilAttachment = &depth};
  renderPass_ = owner_.make(vkCreateRenderPass, vkDestroyRenderPass,
                            {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0,
                             countOf(attachments_), attachments_.data(), 1, &subpass},
                            "create a render pass");
  framebuffer_ = owner_.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                             {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, renderPass_,
                              countOf(views_), views_.data(), pipeline_.state.width,
                              pipeline_.state.height, 1},
                             "create a framebuffer");
}

void Drawing::bindVertices() {
  const VkPhysicalDeviceLimits &limits = owner_.gpu.properties.limits;
  for (const VertexInput &input : draw_.inputs) {
    const auto format = static_cast<VkFormat>(input.format->number);
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(owner_.gpu.handle, format, &properties);
    if (!(properties.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT) ||
        input.location >= limits.maxVertexInputAttributes ||
        input.stride > limits.maxVertexInputBindingStride)
      fail("the device has no vertex attribute of format ", input.format->name, " and stride ",
           input.stride, " at location ", input.location);
    attributes_.push_back({input.location, countOf(bindings_), format, 0});
    bindings_.push_back(
        {countOf(bindings_), input.stride,
         input.perInstance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX});
    vertexBuffers_.push_back(mirrors_.buffer(input.resource));
    offsets_.push_back(input.offset);
  }
}

void Drawing::createPipeline(const Stages &stages, VkPipelineLayout layout) {
  const graphics::PipelineState &state = pipeline_.state;
  const bool hasPatches = draw_.range.topology == graphics::Topology::PatchList;
  if (const uint32_t most = owner_.gpu.properties.limits.maxTessellationPatchSize;
      hasPatches && state.patchControlPoints > most)
    fail("the device's patches have at most ", most, " control points");
  const VkPipelineVertexInputStateCreateInfo vertices{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      nullptr,
      0,
      countOf(bindings_),
      bindings_.data(),
      countOf(attributes_),
      attributes_.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0,
      static_cast<VkPrimitiveTopology>(draw_.range.topology), state.primitiveRestart};
  const VkPipelineTessellationStateCreateInfo patches{
      VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, nullptr, 0,
      state.patchControlPoints};
  const auto [x, y, width, height, minDepth, maxDepth] = state.viewportOrWhole();
  const VkViewport viewport{x, y, width, height, minDepth, maxDepth};
  const VkRect2D scissor{{}, {state.width, state.height}};
  const VkPipelineViewportStateCreateInfo viewports{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};
  const VkPipelineRasterizationStateCreateInfo rasterizer = describeRasterizer(state);
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = attachments_.front().samples};
  const VkPipelineDepthStencilStateCreateInfo tests = describeTests(state);
  const std::vector<VkPipelineColorBlendAttachmentState> blends(colors_.size(),
                                                                describeBlend(state));
  const VkPipelineColorBlendStateCreateInfo blending{
      VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      nullptr,
      0,
      state.usesLogicOp,
      static_cast<VkLogicOp>(state.logicOp),
      countOf(blends),
      blends.data()};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = countOf(stages.infos()),
                                          .pStages = stages.infos().data(),
                                          .pVertexInputState = &vertices,
                                          .pInputAssemblyState = &assembly,
                                          .pTessellationState = hasPatches ? &patches : nullptr,
                                          .pViewportState = &viewports,
                                          .pRasterizationState = &rasterizer,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = &tests,
                                          .pColorBlendState = &blending,
                                          .layout = layout,
                                          .renderPass = renderPass_};
  require(vkCreateGraphicsPipelines(owner_.device, VK_NULL_HANDLE, 1, &info, nullptr, &handle_),
          "create the pipeline");
  owner_.own(vkDestroyPipeline, handle_);
}

void Drawing::record(VkCommandBuffer commands) const {
  const VkRenderPassBeginInfo begin{
      .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
      .renderPass = renderPass_,
      .framebuffer = framebuffer_,
      .renderArea = {{}, {pipeline_.state.width, pipeline_.state.height}}};
  vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, handle_);
  if (!vertexBuffers_.empty())
    vkCmdBindVertexBuffers(commands, 0, countOf(vertexBuffers_), vertexBuffers_.data(),
                           offsets_.data());
  const graphics::DrawRange &range = draw_.range;
  if (range.indexed) {
    vkCmdBindIndexBuffer(commands, indices_.handle, 0, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(commands, range.count, range.instances, 0, 0, range.firstInstance);
  } else {
    vkCmdDraw(commands, range.count, range.instances, range.first, range.firstInstance);
  }
  vkCmdEndRenderPass(commands);
}

} // namespace spirnir::runner::device
