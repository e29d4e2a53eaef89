// The interface is written as the IR has it, one variable for each member of a block. Vulkan
// matches stages by location and built-in, so such a stage links with one that has the blocks.
#include "emit/module/Variables.h"
#include "emit/module/RayDialects.h"
#include "ir/BuiltIns.h"
#include "ir/OpenGl.h"
#include "support/Failure.h"

namespace spirnir::emit {
namespace {

spv::BuiltIn toSpirv(BuiltIn builtIn) {
  static constexpr spv::BuiltIn kByBuiltIn[] = {
      {},
#define SPIRNIR_BUILT_IN(id, ...) spv::BuiltIn::id,
#include "spirnir/BuiltIns.def"
  };
  return kByBuiltIn[static_cast<size_t>(builtIn)];
}

/// What a built-in needs, where that depends on the stage.
void requireBuiltIn(Capabilities &capabilities, BuiltIn builtIn, Stage stage) {
  using enum Capability;
  bool beforeGeometry = (Stage::Vertex | Stage::TessCtrl | Stage::TessEval).has(stage);
  switch (builtIn) {
  case BuiltIn::ClipDistance: return capabilities.requireIfPermitted(ClipDistance);
  case BuiltIn::CullDistance: return capabilities.requireIfPermitted(CullDistance);
  case BuiltIn::PointSize:
    if (stage != Stage::Vertex && stage != Stage::Mesh)
      capabilities.requireIfPermitted(stage == Stage::Geometry ? GeometryPointSize
                                                               : TessellationPointSize);
    return;
  case BuiltIn::Layer:
    if (beforeGeometry)
      return capabilities.requireAny({ShaderViewportIndexLayerEXT, ShaderLayer});
    break;
  case BuiltIn::ViewportIndex:
    if (beforeGeometry)
      return capabilities.requireAny({ShaderViewportIndexLayerEXT, ShaderViewportIndex});
    break;
  default: break;
  }
  capabilities.use(toSpirv(builtIn));
}

/// gl_PerVertex declares these whether or not the shader has them, but as variables of their own
/// they would count as written.
bool isIdleBuiltIn(const Variable &variable, const Survey &survey) {
  return has(variable.io().builtIn, BuiltInTrait::Implicit) && !survey.isUsed[variable.index()] &&
         !variable.initializer() && variable.io().xfbOffset == kNone && !isPassedThrough(variable);
}

/// Takes away what Vulkan forbids where it means nothing, and adds what it takes for granted.
InterfaceInfo normalize(const Variable &variable, Stage stage) {
  InterfaceInfo io = variable.io();
  if (io.builtIn != BuiltIn::None)
    io.component = 0;
  if (has(io.builtIn, BuiltInTrait::Indices))
    io.flags = io.flags.without(IoFlag::PerPrimitive);
  bool output = variable.mode() == Mode::ShaderOut;
  if (stage == (output ? Stage::Fragment : Stage::Vertex)) {
    io.interpolation = Interpolation::Smooth;
    io.flags = io.flags.without(IoFlag::Centroid | IoFlag::Sample);
  }
  const Type *leaf = variable.type()->withoutArrays();
  bool cannotInterpolate =
      leaf->isValue() && (isInteger(kindOf(leaf->scalarKind())) || leaf->bitSize() == 64);
  if (stage == Stage::Fragment && !output && cannotInterpolate &&
      io.interpolation != Interpolation::Explicit && !io.flags.has(IoFlag::PerVertex))
    io.interpolation = Interpolation::Flat;
  return io;
}

void decorateInterface(Context &context, Id id, const Variable &variable) {
  Module &module = context.module;
  InterfaceInfo io = normalize(variable, context.shader.stage());
  decorateVarying(module, id, io);
  if (io.flags.has(IoFlag::SecondaryViewportRelative))
    module.decorate(id, Decoration::SecondaryViewportRelativeNV, {variable.offset()});
  if (io.builtIn != BuiltIn::None)
    return;
  module.decorate(id, Decoration::Location, {io.location});
  if (io.index)
    module.decorate(id, Decoration::Index, {io.index});
}

/// The capabilities for indexing an array of such descriptors dynamically, and non-uniformly.
std::optional<std::pair<Capability, Capability>> indexingOf(Mode mode, const Type *descriptor) {
  using enum Capability;
  if (mode == Mode::Ubo)
    return {{UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing}};
  if (mode == Mode::Ssbo)
    return {{StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing}};
  if (!descriptor->hasImageInfo() && !descriptor->is(TypeKind::Sampler))
    return std::nullopt;
  ImageDim dim = descriptor->hasImageInfo() ? descriptor->image().dim : ImageDim::Dim2D;
  bool storage = descriptor->is(TypeKind::Image);
  if (dim == ImageDim::Subpass)
    return {{InputAttachmentArrayDynamicIndexing, InputAttachmentArrayNonUniformIndexing}};
  if (dim == ImageDim::Buffer && storage)
    return {{StorageTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayNonUniformIndexing}};
  if (dim == ImageDim::Buffer)
    return {{UniformTexelBufferArrayDynamicIndexing, UniformTexelBufferArrayNonUniformIndexing}};
  if (storage)
    return {{StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing}};
  return {{SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing}};
}

void decorateDescriptor(Context &context, Id id, const Variable &variable) {
  if (!isForOpenGl(context.shader))
    context.module.decorate(id, Decoration::DescriptorSet, {variable.descriptorSet()});
  context.module.decorate(id, Decoration::Binding, {variable.binding()});
  if (variable.inputAttachmentIndex() != kNone)
    context.module.decorate(id, Decoration::InputAttachmentIndex,
                            {variable.inputAttachmentIndex()});
  const Type *type = variable.type();
  if (!type->is(TypeKind::Array))
    return;
  if (type->length() == 0)
    context.capabilities.require(Capability::RuntimeDescriptorArray);
  if (auto indexing = indexingOf(variable.mode(), type->withoutArrays())) {
    context.capabilities.requireIfPermitted(indexing->first);
    if (context.survey.hasNonUniform)
      context.capabilities.requireIfPermitted(indexing->second);
  }
}

/// The qualifiers that the variable can be decorated with.
Flags<Access> accessOf(const Context &context, const Variable &variable) {
  const Type *leaf = variable.type()->withoutArrays();
  Mode mode = variable.mode();
  Flags<Access> access = variable.access() | context.duties.of(variable);
  if (mode == Mode::Shared && leaf->isBlock() && context.survey.sharedIsExplicit)
    return access.without(Access::Restrict) | Access::Aliased;
  if (mode == Mode::Ubo || mode == Mode::Ssbo || leaf->is(TypeKind::Image))
    return access;
  return access.without(Access::NonWritable | Access::NonReadable);
}

/// With banks, an entry point may have any number of push-constant blocks.
bool isBanked(const Context &context, const Variable &variable) {
  return variable.bank() || context.capabilities.declared(Capability::PushConstantBanksNV);
}

bool isPerTask(const Context &context, const Variable &variable) {
  return variable.mode() == Mode::TaskPayload && context.survey.isNvMesh;
}

void decorate(Context &context, Id id, const Variable &variable) {
  Module &module = context.module;
  Mode mode = variable.mode();
  const InterfaceInfo &io = variable.io();
  if (io.builtIn != BuiltIn::None) {
    requireBuiltIn(context.capabilities, io.builtIn, context.shader.stage());
    bool isVertexId = io.builtIn == BuiltIn::VertexIndex && isForOpenGl(context.shader);
    module.decorate(id, Decoration::BuiltIn,
                    {toSpirv(isVertexId ? BuiltIn::VertexId : io.builtIn)});
  }
  if (isInterfaceMode(mode))
    decorateInterface(context, id, variable);
  else if (variable.binding() != kNone &&
           (Mode::Uniform | Mode::Image | Mode::Ubo | Mode::Ssbo | Mode::AtomicCounter).has(mode))
    decorateDescriptor(context, id, variable);
  else if ((mode == Mode::RayPayload || mode == Mode::CallableData) &&
           hasNvRayTracing(context.capabilities))
    module.decorate(id, Decoration::Location, {nvPayloadLocation(variable)});
  else if (io.location != kNone &&
           (Mode::RayPayload | Mode::CallableData | Mode::TileImage | Mode::TaskPayload).has(mode))
    module.decorate(id, Decoration::Location, {io.location});
  if (io.location != kNone && isForOpenGl(context.shader) &&
      (Mode::Uniform | Mode::Image).has(mode))
    module.decorate(id, Decoration::Location, {io.location});
  if (isPerTask(context, variable))
    module.decorate(id, Decoration::PerTaskNV);
  if (mode == Mode::PushConst && isBanked(context, variable))
    module.decorate(id, Decoration::BankNV, {variable.bank()});
  if (mode == Mode::AtomicCounter)
    module.decorate(id, Decoration::Offset, {variable.offset()});

  decorateAccess(module, id, accessOf(context, variable));
  if (variable.relaxedPrecision())
    module.decorate(id, Decoration::RelaxedPrecision);
  const Type *leaf = variable.type()->withoutArrays();
  if (leaf->is(TypeKind::Pointer) && leaf->mode() == Mode::Global)
    module.decorate(id, Decoration::AliasedPointer);
}

void checkExpressible(Context &context, const Variable &variable) {
  Mode mode = variable.mode();
  if (context.types.hasExplicitLayout(mode) && !variable.type()->withoutArrays()->isBlock())
    fail("variable \"", variable.name(), "\" has explicit layout, so SPIR-V needs a block");
  if (isInterfaceMode(mode) && variable.io().builtIn == BuiltIn::None &&
      context.types.inMemory(variable.type(), mode).hasBoolean)
    fail("variable \"", variable.name(), "\" holds a boolean, which SPIR-V for Vulkan allows in ",
         "no input or output but a built-in");
  const Constant *initializer = variable.initializer();
  if (initializer && !isLooseUniform(variable) && mode != Mode::FunctionTemp &&
      mode != Mode::ShaderTemp && mode != Mode::Constant && mode != Mode::ShaderOut &&
      !(mode == Mode::Shared && initializer->isZero()))
    fail("SPIR-V for Vulkan cannot give ", mode, " variable \"", variable.name(),
         "\" this initializer");
}

/// Without banks, an entry point has one block of them: the one in use, or else the first.
const Variable *choosePushConstants(const Context &context) {
  const Variable *first = nullptr, *used = nullptr;
  for (const Variable *variable : context.shader.variables()) {
    if (variable->mode() != Mode::PushConst || isBanked(context, *variable))
      continue;
    first = first ? first : variable;
    if (!context.survey.isUsed[variable->index()])
      continue;
    if (used)
      fail("SPIR-V for Vulkan allows one push-constant block, and the shader uses both \"",
           used->name(), "\" and \"", variable->name(), "\"");
    used = variable;
  }
  return used ? used : first;
}

Id declare(Context &context, const Variable &variable, Section section) {
  Module &module = context.module;
  Types &types = context.types;
  Mode mode = variable.mode();
  spv::StorageClass storage = types.storageClass(mode);
  Id id = context.variables[variable.index()] = module.newId();
  module.name(id, variable.name());
  decorate(context, id, variable);
  if (variable.type()->is(TypeKind::Void)) {
    module.add(section, Op::UntypedVariableKHR, {types.untypedPointer(storage), id, storage});
    return id;
  }

  checkExpressible(context, variable);
  MemoryType type = types.inMemory(variable.type(), mode);
  types.requireStorage(type.small, mode);
  Words operands{types.pointer(mode, type.id), id, storage};
  if (variable.initializer())
    operands.push_back(types.initializer(variable.initializer(), variable.type(), mode));
  module.add(section, Op::Variable, operands);
  return id;
}

} // namespace

Words declareGlobals(Context &context) {
  const Variable *pushConstants = choosePushConstants(context);
  if (context.survey.sharedIsExplicit)
    context.capabilities.require(Capability::WorkgroupMemoryExplicitLayoutKHR);
  Words interface;
  for (const Variable *variable : context.shader.variables()) {
    if (isIdleBuiltIn(*variable, context.survey) ||
        (variable->mode() == Mode::PushConst && variable != pushConstants &&
         !isBanked(context, *variable)))
      continue;
    Id id = declare(context, *variable, Section::Globals);
    if (context.module.isAtLeast(4) || isInterfaceMode(variable->mode()) ||
        isPerTask(context, *variable))
      interface.push_back(id);
  }
  return interface;
}

void declareLocal(Context &context, const Variable &variable) {
  declare(context, variable, Section::Functions);
}

void decorateVarying(Module &module, Target target, const InterfaceInfo &io) {
  static constexpr std::pair<IoFlag, Decoration> kFlags[] = {
      {IoFlag::Centroid, Decoration::Centroid},
      {IoFlag::Sample, Decoration::Sample},
      {IoFlag::Patch, Decoration::Patch},
      {IoFlag::Invariant, Decoration::Invariant},
      {IoFlag::PerPrimitive, Decoration::PerPrimitiveEXT},
      {IoFlag::PerVertex, Decoration::PerVertexKHR},
      {IoFlag::OverrideCoverage, Decoration::OverrideCoverageNV},
      {IoFlag::ViewportRelative, Decoration::ViewportRelativeNV},
      {IoFlag::Passthrough, Decoration::PassthroughNV},
      {IoFlag::PerView, Decoration::PerViewNV}};
  static constexpr Decoration kInterpolations[] = {
      {}, Decoration::Flat, Decoration::NoPerspective, Decoration::ExplicitInterpAMD};
  for (auto [flag, decoration] : kFlags)
    if (io.flags.has(flag))
      module.decorate(target, decoration);
  if (io.interpolation != Interpolation::Smooth)
    module.decorate(target, kInterpolations[static_cast<size_t>(io.interpolation)]);
  for (auto [number, decoration] : {std::pair(io.xfbOffset, Decoration::Offset),
                                    {io.xfbBuffer, Decoration::XfbBuffer},
                                    {io.xfbStride, Decoration::XfbStride},
                                    {io.stream ? io.stream : kNone, Decoration::Stream},
                                    {io.component ? io.component : kNone, Decoration::Component}})
    if (number != kNone)
      module.decorate(target, decoration, {number});
}

void decorateAccess(Module &module, Target target, Flags<Access> access) {
  static constexpr std::pair<Access, Decoration> kQualifiers[] = {
      {Access::Coherent, Decoration::Coherent},
      {Access::Volatile, Decoration::Volatile},
      {Access::Restrict, Decoration::Restrict},
      {Access::Aliased, Decoration::Aliased},
      {Access::NonWritable, Decoration::NonWritable},
      {Access::NonReadable, Decoration::NonReadable}};
  // The Vulkan memory model has these on each access instead.
  if (module.hasVulkanMemoryModel())
    access = access.without(Access::Coherent | Access::Volatile);
  if (access.has(Access::Aliased))
    access = access.without(Access::Restrict);
  for (auto [flag, decoration] : kQualifiers)
    if (access.has(flag))
      module.decorate(target, decoration);
}

} // namespace spirnir::emit
