#include "capi/Handles.h"
#include "support/LimitNames.h"

#include <algorithm>
#include <bit>

using namespace spirnir;
using capi::kVulkanStages;
using capi::unlessOutOfMemory;

namespace {

/// An entry of a size that no constant has is kept, since Vulkan allows any size for an unused ID.
Specialization readEntry(const spirnir_specialization_entry &entry, const void *data) {
  Specialization value{.id = entry.id,
                       .size = static_cast<uint32_t>(std::min<size_t>(entry.size, UINT32_MAX))};
  const uint8_t *bytes = static_cast<const uint8_t *>(data) + entry.offset;
  size_t size = std::min(entry.size, sizeof value.bits);
  for (size_t i = 0; i < size; ++i)
    value.bits |= uint64_t{bytes[std::endian::native == std::endian::little ? i : size - 1 - i]}
                  << 8 * i;
  return value;
}

} // namespace

spirnir_options *spirnir_options_create() { return new (std::nothrow) spirnir_options; }

void spirnir_options_destroy(spirnir_options *options) { delete options; }

bool spirnir_options_set_entry_point(spirnir_options *options, const char *name) {
  return unlessOutOfMemory([&] {
    options->options.entryPoint = name ? std::optional<std::string>(name) : std::nullopt;
    return true;
  });
}

bool spirnir_options_set_stage(spirnir_options *options, uint32_t stage) {
  if (std::popcount(stage) > 1 || stage >> std::size(kVulkanStages))
    return false;
  options->options.stage =
      stage ? std::optional(kVulkanStages[std::countr_zero(stage)]) : std::nullopt;
  return true;
}

bool spirnir_options_set_environment(spirnir_options *options, const char *name) {
  std::optional<Environment> environment = name ? fromName<Environment>(name) : std::nullopt;
  if (name && !environment)
    return false;
  options->environment = environment;
  return true;
}

bool spirnir_options_set_specialization(spirnir_options *options,
                                        const spirnir_specialization_info *info) {
  return unlessOutOfMemory([&] {
    std::vector<Specialization> values;
    for (uint32_t i = 0; info && i < info->entry_count; ++i) {
      const spirnir_specialization_entry &entry = info->entries[i];
      if (entry.offset > info->data_size || entry.size > info->data_size - entry.offset)
        return false;
      values.push_back(readEntry(entry, info->data));
    }
    options->options.specializations = std::move(values);
    return true;
  });
}

bool spirnir_options_set_capabilities(spirnir_options *options, const uint32_t *capabilities,
                                      size_t count) {
  return unlessOutOfMemory([&] {
    if (capabilities)
      options->options.capabilities = std::vector(capabilities, capabilities + count);
    else
      options->options.capabilities.reset();
    return true;
  });
}

void spirnir_options_set_max_locations(spirnir_options *options, uint32_t inputs,
                                       uint32_t outputs) {
  options->options.maxInputLocations = inputs;
  options->options.maxOutputLocations = outputs;
}

void spirnir_options_set_subgroup_size(spirnir_options *options, uint32_t size) {
  options->options.subgroupSize = size;
}

void spirnir_options_set_view_index_is_input(spirnir_options *options, bool input) {
  options->options.viewIndexIsInput = input;
}

void spirnir_options_set_descriptor_sizes(spirnir_options *options, uint32_t sampler,
                                          uint32_t image, uint32_t buffer) {
  options->options.samplerDescriptorSize = sampler;
  options->options.imageDescriptorSize = image;
  options->options.bufferDescriptorSize = buffer;
}

void spirnir_options_set_strict(spirnir_options *options, bool strict) {
  options->options.strict = strict;
}

bool spirnir_options_set_limit(spirnir_options *options, const char *name, uint64_t value) {
  return setLimit(options->options.limits, name, value);
}
