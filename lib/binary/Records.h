// The plain structs that binary IR stores. A record is a mask of the fields that differ from their
// defaults, then those fields. So a field that is added at the end of its list leaves stored files
// readable, and costs nothing where it is not used.
#pragma once

#include "ir/Properties.h"
#include "spirnir/DriverOps.h"

#include <tuple>

namespace spirnir::binary {

inline constexpr size_t kLongestNumber = 10;

/// The members of T that are stored; nothing for a type that is no record.
template <class T> inline constexpr std::nullptr_t kFields = nullptr;
template <class T>
concept Record = !std::is_null_pointer_v<decltype(kFields<T>)>;

// clang-format off
template <> inline constexpr auto kFields<ShaderProperties> = std::tuple(
    &ShaderProperties::spirvVersion, &ShaderProperties::memoryModel,
    &ShaderProperties::subgroupSize, &ShaderProperties::environment,
    &ShaderProperties::sampleShading);

template <> inline constexpr auto kFields<InterfaceInfo> = std::tuple(
    &InterfaceInfo::location, &InterfaceInfo::builtIn, &InterfaceInfo::flags,
    &InterfaceInfo::interpolation, &InterfaceInfo::component, &InterfaceInfo::index,
    &InterfaceInfo::stream, &InterfaceInfo::xfbOffset, &InterfaceInfo::xfbStride,
    &InterfaceInfo::xfbBuffer);

template <> inline constexpr auto kFields<VariableQualifiers> = std::tuple(
    &VariableQualifiers::set, &VariableQualifiers::binding, &VariableQualifiers::inputAttachment,
    &VariableQualifiers::access, &VariableQualifiers::relaxedPrecision, &VariableQualifiers::io,
    &VariableQualifiers::offset);

template <> inline constexpr auto kFields<Member> = std::tuple(
    &Member::offset, &Member::access, &Member::relaxedPrecision);

template <> inline constexpr auto kFields<ImageInfo> = std::tuple(
    &ImageInfo::dim, &ImageInfo::format, &ImageInfo::arrayed, &ImageInfo::multisampled,
    &ImageInfo::shadow);

template <> inline constexpr auto kFields<CooperativeMatrixInfo> = std::tuple(
    &CooperativeMatrixInfo::rows, &CooperativeMatrixInfo::columns, &CooperativeMatrixInfo::scope,
    &CooperativeMatrixInfo::use);

template <> inline constexpr auto kFields<TensorInfo> = std::tuple(
    &TensorInfo::dimensions, &TensorInfo::clampMode, &TensorInfo::hasDimensions);

template <> inline constexpr auto kFields<TexInfo> = std::tuple(
    &TexInfo::op, &TexInfo::resultKind, &TexInfo::component, &TexInfo::sparse);

template <> inline constexpr auto kFields<SpecConstant> = std::tuple(
    &SpecConstant::id, &SpecConstant::defaultValue, &SpecConstant::value);

template <> inline constexpr auto kFields<KernelArgument> = std::tuple(
    &KernelArgument::kind, &KernelArgument::offset, &KernelArgument::size,
    &KernelArgument::alignment, &KernelArgument::samplerState);

template <> inline constexpr auto kFields<Param> = std::tuple(
    &Param::mode, &Param::bitSize, &Param::numComponents);

template <> inline constexpr auto kFields<DriverOp> = std::tuple(
    &DriverOp::kind, &DriverOp::flags, &DriverOp::stages);
// clang-format on

/// Calls `visit(member, bit)` for each stored member.
template <Record T, class Visit> void forEachField(Visit visit) {
  uint32_t bit = 1;
  std::apply([&](auto... members) { ((visit(members, bit), bit <<= 1), ...); }, kFields<T>);
}

} // namespace spirnir::binary
