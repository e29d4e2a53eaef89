// Shader info comes from the instructions, so it is the same before and after lowering, and shrinks
// as passes remove code. Only transform feedback and sample shading come from the declarations.
#include "analysis/info/GatherInfo.h"
#include "analysis/info/Usage.h"
#include "ir/BuiltIns.h"
#include "ir/Descriptors.h"
#include "support/Failure.h"

#include <map>
#include <set>

namespace spirnir {
namespace {

/// Empty for what no descriptor set holds.
std::optional<DescriptorKind> descriptorKind(Mode mode, const Type *type) {
  using enum DescriptorKind;
  if (isBufferMode(mode))
    return mode == Mode::Ubo ? UniformBuffer : StorageBuffer;
  if (mode == Mode::PushConst)
    return PushConstantBank;
  if (!type)
    return std::nullopt;
  type = type->withoutArrays();
  bool texels = type->hasImageInfo() && type->image().dim == ImageDim::Buffer;
  switch (type->kind()) {
  case TypeKind::Sampler: return Sampler;
  case TypeKind::AccelerationStructure: return AccelerationStructure;
  case TypeKind::Texture: return texels ? UniformTexelBuffer : SampledImage;
  case TypeKind::SampledImage: return texels ? UniformTexelBuffer : CombinedImageSampler;
  case TypeKind::Image:
    if (type->image().dim == ImageDim::Subpass)
      return InputAttachment;
    return texels ? StorageTexelBuffer : StorageImage;
  default: return std::nullopt;
  }
}

Flags<ShaderFeature> featuresOf(const IntrinsicInstr *instr) {
  using enum Intrinsic;
  using enum ShaderFeature;
  auto when = [](bool condition, Flags<ShaderFeature> features) {
    return condition ? features : Flags<ShaderFeature>();
  };
  if (has(instr->op(), IntrinsicTrait::Discards))
    return when(instr->op() == demote || instr->op() == demote_if, Demote) | Discard;
  if (has(instr->op(), IntrinsicTrait::Derivative))
    return Derivatives;
  switch (instr->op()) {
  case barrier:
    return when(instr->attr<Scope>(Attr::ExecutionScope) != Scope::None, ControlBarrier);
  case decl_shared: return when(instr->attr(Attr::ZeroInitialize), ZeroInitializedShared);
  default: return when(instr->flagsAttr<IoFlag>(Attr::IoFlags).has(IoFlag::Sample), SampleShading);
  }
}

class InfoGatherer final : public UsageListener {
public:
  explicit InfoGatherer(const Shader &shader)
      : shader_(shader), stage_(shader.stage()), scratch_(shader.limits().memoryBytes),
        varyings_(shader, scratch_), memory_(scratch_),
        usedShared_(scratch_.filled<bool>(shader.numVariables())) {}

  ShaderInfo run() {
    findUsage(shader_, varyings_, memory_, *this);
    for (const Function *function : shader_.functions())
      for (const Block *block : function->blocks())
        for (const Instr *instr : block->instrs())
          visit(instr);
    for (const Variable *variable : shader_.variables())
      visit(variable);
    finish();
    return std::move(info_);
  }

  void used(const Referent &target, Flags<MemoryUse> uses) override {
    Mode mode = target.mode;
    if (uses.has(MemoryUse::Write) &&
        (mode == Mode::Ssbo || mode == Mode::Image || mode == Mode::Global))
      info_.features |= ShaderFeature::WritesMemory;
    const Variable *variable = target.variable;
    BuiltIn builtIn = variable ? variable->io().builtIn : BuiltIn::None;
    if (mode == Mode::SystemValue && variable && variable->io().flags.has(IoFlag::Sample))
      info_.features |= ShaderFeature::SampleShading;
    if (mode == Mode::PushConst && target.binding == kNone)
      usePushConstants(target.offset, target.size);
    else if (has(builtIn, BuiltInTrait::Heap))
      info_.features |= builtIn == BuiltIn::SamplerHeapEXT ? ShaderFeature::SamplerHeap
                                                           : ShaderFeature::ResourceHeap;
    else if (variable && mode == Mode::SystemValue)
      systemValues_.insert(builtIn);
    else if (variable && isInterfaceMode(mode))
      useVarying(target, uses);
    else if (variable && mode == Mode::Shared)
      usedShared_[variable->index()] = true;
    else if (auto kind = descriptorKind(mode, variable ? variable->type() : nullptr);
             kind && target.binding != kNone)
      descriptors_[{target.set, target.binding, *kind}].uses |= uses;
  }

private:
  using Slots = std::map<Slot, uint8_t>;

  void usePushConstants(uint64_t offset, uint64_t size) {
    if (size == 0)
      return;
    pushBegin_ = std::min(pushBegin_, offset);
    pushEnd_ = std::max(pushEnd_, std::min<uint64_t>(offset + size, UINT32_MAX));
  }

  /// The mask is as componentMask() gives it. All of a built-in is one slot.
  static void mark(Slots &slots, Slot slot, uint32_t mask) {
    bool isBuiltIn = slot.kind >= Slot::Kind::BuiltInInput;
    for (; mask; mask >>= 4, slot.index += !isBuiltIn)
      if (mask & 0xf)
        slots[slot] |= mask & 0xf;
  }

  void useVarying(const Referent &target, Flags<MemoryUse> uses) {
    const Varying &part = target.varying;
    if (!seen_
             .emplace(target.variable->index(), part.type, part.io.location, part.locationShift,
                      part.io.component << 16 | target.vectorMask << 8 | uses.bits())
             .second)
      return;
    for (const Varying &leaf : varyings_.leaves(part)) {
      uint32_t mask = componentMask(
          leaf.type->bitSize(), target.vectorMask & allComponents(leaf.type), leaf.io.component);
      if (varyings_.numLocations(leaf) == 1)
        mask = (mask | mask >> 4) & 0xf;
      if (uses.has(MemoryUse::Read))
        mark(target.mode == Mode::ShaderIn ? inputs_ : outputsRead_, leaf.slot(stage_), mask);
      if (uses.has(MemoryUse::Write))
        mark(outputs_, leaf.slot(stage_), mask);
      if (leaf.io.flags.has(IoFlag::Sample))
        info_.features |= ShaderFeature::SampleShading;
    }
  }

  void useLoweredVarying(const IntrinsicInstr *instr) {
    bool stores = !instr->hasResult(), output = traits(instr->op()).memory == Mode::ShaderOut;
    InterfaceInfo io{.location = instr->attr(Attr::Location),
                     .flags = instr->flagsAttr<IoFlag>(Attr::IoFlags),
                     .builtIn = instr->attr<BuiltIn>(Attr::BuiltIn)};
    Slot slot = slotOf(io, output ? Mode::ShaderOut : Mode::ShaderIn, stage_);
    const Instr *value = stores ? instr->src(0) : instr;
    uint32_t mask =
        componentMask(value->bitSize(),
                      stores ? instr->attr(Attr::WriteMask) : (1U << value->numComponents()) - 1,
                      instr->attr(Attr::Component));
    uint32_t range = io.builtIn == BuiltIn::None ? instr->attr(Attr::Range) : 1;
    if (range > 1) {
      uint32_t how = static_cast<uint32_t>(slot.kind) << 16 | mask << 8 | stores << 1 | output;
      if (!seen_.emplace(kNone, nullptr, slot.index, range, how).second)
        return;
      varyings_.spend(range);
    }
    for (uint32_t i = 0; i < range; ++i, ++slot.index)
      mark(stores ? outputs_ : output ? outputsRead_ : inputs_, slot, mask);
  }

  void visit(const Instr *instr) {
    if (const auto *tex = dyn_cast<TexInstr>(instr); tex && tex->usesDerivatives())
      info_.features |= ShaderFeature::Derivatives;
    const auto *intrinsic = dyn_cast<IntrinsicInstr>(instr);
    if (!intrinsic)
      return;
    info_.features |= featuresOf(intrinsic);
    if (const SystemValue *value = findSystemValue(intrinsic->op()))
      systemValues_.insert(value->builtIn);
    else if (auto builtIn = intrinsic->attr<BuiltIn>(Attr::BuiltIn);
             has(builtIn, BuiltInTrait::Interpolated))
      systemValues_.insert(builtIn);
    else if (intrinsic->hasAttr(Attr::Location))
      useLoweredVarying(intrinsic);
    else if (intrinsic->op() == Intrinsic::decl_shared)
      info_.sharedSize = std::max(info_.sharedSize, intrinsic->attr(Attr::Size));
    else if (intrinsic->op() == Intrinsic::decl_scratch)
      info_.scratchSize = std::max(info_.scratchSize, intrinsic->attr(Attr::Size));
  }

  /// After the instructions.
  void visit(const Variable *variable) {
    Mode mode = variable->mode();
    if (usedShared_[variable->index()])
      shared_.push(variable);
    // Even an unused one counts, since shared blocks lie on top of one another.
    if (mode == Mode::Shared && variable->initializer())
      info_.features |= ShaderFeature::ZeroInitializedShared;
    if (auto kind = descriptorKind(mode, variable->type())) {
      auto found = descriptors_.find({variable->descriptorSet(), variable->binding(), *kind});
      if (found != descriptors_.end() && !found->second.variable) {
        found->second.variable = variable;
        found->second.count = countDescriptors(variable->type());
      }
    }
    if (isPassedThrough(*variable))
      passThrough(variable);
    if (mode == Mode::ShaderOut)
      addXfbOutputs(variable);
    BuiltIn builtIn = variable->io().builtIn;
    if ((builtIn == BuiltIn::ClipDistance || builtIn == BuiltIn::CullDistance) &&
        (stage_ == Stage::Fragment ? inputs_ : outputs_).contains(variable->slot(stage_)))
      (builtIn == BuiltIn::ClipDistance ? info_.clipDistances : info_.cullDistances) =
          variable->slotType(stage_)->length();
  }

  void passThrough(const Variable *variable) {
    for (const Varying &leaf : varyings_.leaves(Varying::of(variable, stage_))) {
      uint32_t mask =
          componentMask(leaf.type->bitSize(), allComponents(leaf.type), leaf.io.component);
      mark(inputs_, leaf.slot(stage_), mask);
      mark(outputs_, slotOf(leaf.io, Mode::ShaderOut, stage_), mask);
    }
  }

  void addXfbOutputs(const Variable *variable) {
    if (!shader_.find(ExecutionMode::Xfb))
      return;
    for (const Varying &leaf : varyings_.leaves(Varying::of(variable, stage_))) {
      const InterfaceInfo &io = leaf.io;
      if (io.xfbOffset == kNone || io.xfbBuffer == kNone)
        continue;
      uint32_t component = io.builtIn == BuiltIn::None ? io.component : io.location;
      info_.xfbOutputs.push_back({io.xfbBuffer + leaf.bufferShift, io.xfbOffset,
                                  io.xfbStride == kNone ? 0 : io.xfbStride, io.stream,
                                  leaf.slot(stage_), component, leaf.type});
    }
  }

  void finish() {
    if (shader_.sampleShading())
      info_.features |= ShaderFeature::SampleShading;
    for (auto [from, to] :
         {std::pair(&inputs_, &info_.inputsRead), std::pair(&outputs_, &info_.outputsWritten),
          std::pair(&outputsRead_, &info_.outputsRead)})
      for (auto [slot, components] : *from)
        to->push_back({slot, components});
    info_.systemValuesRead.assign(systemValues_.begin(), systemValues_.end());
    for (BuiltIn builtIn : systemValues_)
      if (has(builtIn, BuiltInTrait::ShadesSamples))
        info_.features |= ShaderFeature::SampleShading;
    for (auto [key, descriptor] : descriptors_) {
      std::tie(descriptor.set, descriptor.binding, descriptor.kind) = key;
      descriptor.count = descriptor.variable ? descriptor.count : 0;
      info_.descriptors.push_back(descriptor);
    }
    std::ranges::stable_sort(info_.xfbOutputs, {}, [](const XfbOutput &output) {
      return std::pair(output.buffer, output.offset);
    });
    if (pushBegin_ < pushEnd_) {
      info_.pushConstantOffset = pushBegin_;
      info_.pushConstantSize = pushEnd_ - pushBegin_;
    }
    info_.sharedSize = memory_.place(shared_.from(0), info_.sharedSize,
                                     scratch_.uninitialized<uint32_t>(shader_.numVariables()));
    if (const ExecutionModeEntry *size = shader_.find(ExecutionMode::LocalSize))
      std::ranges::copy(size->operands, info_.workgroupSize);
  }

  const Shader &shader_;
  Stage stage_;
  Scratch<> scratch_;
  VaryingLayout varyings_;
  MemoryLayout memory_;
  ShaderInfo info_;

  Slots inputs_, outputs_, outputsRead_;
  /// The uses of whole arrays and structs that are marked already.
  std::set<std::tuple<uint32_t, const Type *, uint32_t, uint32_t, uint32_t>> seen_;
  std::set<BuiltIn> systemValues_;
  std::map<std::tuple<uint32_t, uint32_t, DescriptorKind>, DescriptorUse> descriptors_;
  std::span<bool> usedShared_;
  ArenaVector<const Variable *> shared_{scratch_};
  uint64_t pushBegin_ = UINT64_MAX, pushEnd_ = 0;
};

} // namespace

ShaderInfo gatherShaderInfo(const Shader &shader) { return InfoGatherer(shader).run(); }

std::optional<ShaderInfo> gatherInfo(const Shader &shader, Diagnostics &diagnostics) {
  std::optional<ShaderInfo> result;
  guarded(diagnostics, [&] { result = gatherShaderInfo(shader); });
  return result;
}

} // namespace spirnir
