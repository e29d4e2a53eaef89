// ShaderInfo as C sees it. Names are those of the IR's enumerations, which live for ever.
#include "capi/Handles.h"
#include "spirnir/ShaderInfo.h"

#include <algorithm>

using namespace spirnir;

namespace {

/// The lists that a spirnir_info points to.
struct OwnedInfo : spirnir_info {
  std::vector<spirnir_execution_mode> ownModes;
  std::vector<spirnir_slot_use> ownInputs, ownOutputs, ownOutputsRead;
  std::vector<const char *> ownSystemValues, ownFeatures;
  std::vector<spirnir_descriptor_use> ownDescriptors;
  std::vector<spirnir_xfb_output> ownXfbOutputs;
};

uint32_t vulkanDescriptorType(DescriptorKind kind) {
  constexpr uint32_t kInputAttachment = 10, kAccelerationStructure = 1000150000;
  switch (kind) {
  case DescriptorKind::InputAttachment: return kInputAttachment;
  case DescriptorKind::AccelerationStructure: return kAccelerationStructure;
  default: return static_cast<uint32_t>(kind);
  }
}

spirnir_execution_mode forC(const ExecutionModeEntry &entry) {
  // NOLINTNEXTLINE(*-stringview-data-usage): a literal.
  return {name(entry.mode).data(), {entry.operands[0], entry.operands[1], entry.operands[2]}};
}

spirnir_slot_use forC(const SlotUse &use) { return {capi::wrap(use.slot), use.components}; }

template <NamedEnum E> const char *forC(E enumerator) { return name(enumerator).data(); }

spirnir_descriptor_use forC(const DescriptorUse &use) {
  return {use.set,
          use.binding,
          vulkanDescriptorType(use.kind),
          use.count,
          use.uses.has(MemoryUse::Read),
          use.uses.has(MemoryUse::Write),
          use.uses.has(MemoryUse::Atomic)};
}

spirnir_xfb_output forC(const XfbOutput &output) {
  return {output.buffer,           output.offset,
          output.stride,           output.stream,
          capi::wrap(output.slot), output.component,
          output.type->bitSize(),  output.type->numComponents()};
}

template <class List, class Item>
void publish(const List &list, std::vector<Item> &owner, const Item *&items, size_t &count) {
  for (const auto &item : list)
    owner.push_back(forC(item));
  items = owner.data();
  count = owner.size();
}

spirnir_info *forC(const Shader &shader, const ShaderInfo &from) {
  auto to = std::make_unique<OwnedInfo>();
  if (const Stage *bit = std::ranges::find(capi::kVulkanStages, shader.stage());
      bit != std::end(capi::kVulkanStages))
    to->stage = 1U << (bit - capi::kVulkanStages);
  std::vector<ShaderFeature> features;
  for (size_t i = 0; i < std::size(EnumNames<ShaderFeature>::all); ++i)
    if (auto feature = static_cast<ShaderFeature>(i); from.features.has(feature))
      features.push_back(feature);

  publish(shader.executionModes(), to->ownModes, to->execution_modes, to->execution_mode_count);
  publish(from.inputsRead, to->ownInputs, to->inputs, to->input_count);
  publish(from.outputsWritten, to->ownOutputs, to->outputs, to->output_count);
  publish(from.outputsRead, to->ownOutputsRead, to->outputs_read, to->output_read_count);
  publish(from.systemValuesRead, to->ownSystemValues, to->system_values, to->system_value_count);
  publish(from.descriptors, to->ownDescriptors, to->descriptors, to->descriptor_count);
  publish(from.xfbOutputs, to->ownXfbOutputs, to->xfb_outputs, to->xfb_output_count);
  publish(features, to->ownFeatures, to->features, to->feature_count);
  to->push_constant_offset = from.pushConstantOffset;
  to->push_constant_size = from.pushConstantSize;
  to->shared_size = from.sharedSize;
  to->scratch_size = from.scratchSize;
  std::ranges::copy(from.workgroupSize, to->workgroup_size);
  to->clip_distances = from.clipDistances;
  to->cull_distances = from.cullDistances;
  return to.release();
}

} // namespace

spirnir_info *spirnir_shader_info(const spirnir_shader *shader, spirnir_diagnostics **diagnostics) {
  return capi::reporting(diagnostics, [&](Diagnostics &said) {
    std::optional<ShaderInfo> gathered = gatherInfo(*unwrap(shader), said);
    return gathered ? forC(*unwrap(shader), *gathered) : nullptr;
  });
}

void spirnir_info_destroy(spirnir_info *info) { delete static_cast<OwnedInfo *>(info); }
