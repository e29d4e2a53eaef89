// The extensions that a module's capabilities do not give away. A shader lists those that it had
// among its capabilities, so that it can be written back for the same devices.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>

namespace spirnir::spv {

/// NV extensions whose every enumerant a later extension took over, number for number. A device
/// may have either one alone.
inline constexpr std::pair<std::string_view, std::string_view> kNvForerunners[] = {
    {"SPV_KHR_compute_shader_derivatives", "SPV_NV_compute_shader_derivatives"},
    {"SPV_KHR_fragment_shader_barycentric", "SPV_NV_fragment_shader_barycentric"},
    {"SPV_EXT_shader_subgroup_partitioned", "SPV_NV_shader_subgroup_partitioned"},
    {"SPV_EXT_fragment_invocation_density", "SPV_NV_shading_rate"}};

/// It has no capability, and rules out that a driver takes a discard for a demotion.
inline constexpr std::string_view kTerminateInvocation = "SPV_KHR_terminate_invocation";

inline bool isDialect(std::string_view extension) {
  return extension == kTerminateInvocation ||
         std::ranges::any_of(kNvForerunners,
                             [&](const auto &pair) { return pair.second == extension; });
}

} // namespace spirnir::spv
