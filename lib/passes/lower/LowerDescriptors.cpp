// lower_descriptors: the part of a deref chain that picks a descriptor becomes an index or a
// handle, and the rest of the chain starts at a cast of it.
#include "ir/Descriptors.h"
#include "ir/OpenGl.h"
#include "passes/lower/LowerPasses.h"
#include "passes/lower/Rewrite.h"
#include "support/Failure.h"

namespace spirnir {
namespace {

/// Whether a variable of the type, or an element of one, stands for several descriptors.
bool isDescriptorArray(const Type *type, Mode mode) {
  return type->is(TypeKind::Array) && (!isBufferMode(mode) || type->withoutArrays()->isBlock());
}

/// A module need mark only the pointer that it accesses, which may lie some steps further on.
bool isUsedNonUniformly(const DerefInstr *deref, Arena &scratch) {
  ArenaVector<const Instr *> work(scratch);
  for (work.push(deref); !work.empty();)
    for (const Use *use : work.pop()->uses()) {
      const Instr *user = use->user();
      const auto *access = dyn_cast<IntrinsicInstr>(user);
      if (user->flags().has(InstrFlag::NonUniform) ||
          (access && access->access().has(Access::NonUniform)))
        return true;
      if (continuesChain(*use, deref->mode()))
        work.push(user);
    }
  return false;
}

/// Which descriptors to lower.
struct Modes {
  bool ubo, ssbo, opaque;

  bool has(Mode mode) const {
    return mode == Mode::Ubo    ? ubo
           : mode == Mode::Ssbo ? ssbo
                                : opaque && (mode == Mode::Uniform || mode == Mode::Image);
  }
};

class DescriptorLowering {
public:
  DescriptorLowering(Function &function, Modes modes, LoweringCallbacks *callbacks)
      : scratch_(function.shader().limits().memoryBytes), descriptors_(function, scratch_),
        builder_(function), modes_(modes), callbacks_(callbacks) {}

  bool run() {
    bool progress = rewriteInstrs(builder_.function(), [&](Builder &, Instr *instr) {
      builder_.setCursorBefore(instr);
      if (auto *intrinsic = dyn_cast<IntrinsicInstr>(instr))
        return intrinsic->op() == Intrinsic::load_buffer_pointer && lowerHeapBuffer(intrinsic);
      auto *deref = dyn_cast<DerefInstr>(instr);
      return deref && modes_.has(deref->mode()) && lower(deref);
    });
    return descriptors_.eraseUnused() || progress;
  }

private:
  bool lowerHeapBuffer(IntrinsicInstr *load) {
    Mode mode = load->deref()->type()->mode();
    if (!modes_.has(mode))
      return false;
    Instr *index = builder_.intrinsic(Intrinsic::heap_resource_index, {load->deref()}, {mode});
    index->setFlags(load->flags() | load->deref()->flags());
    if (load->access().has(Access::NonUniform))
      index->setFlags(index->flags() | InstrFlag::NonUniform);
    replaceInstr(load, pointerTo(index, mode));
    return true;
  }

  Instr *pointerTo(Instr *index, Mode mode) {
    Instr *pointer = builder_.intrinsic(Intrinsic::load_vulkan_descriptor, {index}, {mode});
    pointer->setFlags(index->flags() & InstrFlag::NonUniform);
    return pointer;
  }

  /// Whether the deref picks among the descriptors of its parent.
  static bool picksDescriptor(const DerefInstr *deref) {
    const DerefInstr *parent = deref->parent();
    return parent && parent->mode() == deref->mode() &&
           isDescriptorArray(parent->type(), parent->mode()) &&
           (deref->derefKind() == DerefKind::Array ||
            (deref->derefKind() == DerefKind::Cast &&
             isDescriptorArray(deref->type(), deref->mode())));
  }

  /// The first of those that the deref stands for, with a null index for element 0.
  std::optional<Descriptor> descriptorOf(const DerefInstr *deref) {
    if (deref->derefKind() == DerefKind::Var) {
      const Variable *variable = deref->variable();
      if (variable->binding() == kNone || isLooseUniform(*variable))
        return std::nullopt;
      return Descriptor{variable->descriptorSet(), variable->binding(), nullptr, variable};
    }
    const Descriptor *parent = descriptors_.find(deref->parent());
    if (!parent || !picksDescriptor(deref))
      return std::nullopt;
    Descriptor descriptor = *parent;
    if (deref->derefKind() == DerefKind::Array)
      descriptor.index = addScaled(builder_, descriptor.index, arrayIndexAs(builder_, deref),
                                   countDescriptors(deref->type()));
    descriptor.nonUniform |= deref->flags().has(InstrFlag::NonUniform);
    return descriptor;
  }

  /// Null where an opaque object keeps its variable.
  Instr *buildPointer(Descriptor descriptor, Mode mode) {
    if (!descriptor.index)
      descriptor.index = builder_.immInt(0);
    Instr *handle = callbacks_ ? callbacks_->descriptor(builder_, descriptor) : nullptr;
    if (handle && (handle->numComponents() != 1 ||
                   (handle->bitSize() != 32 && (isBufferMode(mode) || handle->bitSize() != 64))))
      fail("the descriptor callback gave a value of the wrong size for set ", descriptor.set,
           ", binding ", descriptor.binding);
    if (!isBufferMode(mode))
      return handle ? builder_.convert(handle, ScalarKind::Uint, ScalarKind::Uint, 64) : nullptr;
    if (!handle)
      handle = builder_.intrinsic(Intrinsic::vulkan_resource_index, {descriptor.index},
                                  {descriptor.set, descriptor.binding, mode});
    if (descriptor.nonUniform)
      handle->setFlags(handle->flags() | InstrFlag::NonUniform);
    return pointerTo(handle, mode);
  }

  bool lower(DerefInstr *deref) {
    Mode mode = deref->mode();
    std::optional<Descriptor> descriptor = descriptorOf(deref);
    if (!descriptor)
      return false;
    descriptors_.add(deref, *descriptor);
    // A pointer to a whole array of buffers is one to the first. Handles have no such arithmetic.
    if (!isBufferMode(mode) && deref->type()->is(TypeKind::Array))
      return false;
    DerefInstr *start = nullptr;
    for (Use *use : deref->uses()) {
      if (continuesChain(*use, mode) && picksDescriptor(cast<DerefInstr>(use->user())))
        continue;
      if (!start) {
        descriptor->nonUniform |= descriptor->index && isUsedNonUniformly(deref, scratch_);
        Instr *pointer = buildPointer(*descriptor, mode);
        if (!pointer)
          return false;
        start = builder_.derefCast(pointer, mode, deref->type());
        start->setFlags(deref->flags());
      }
      use->set(start);
    }
    return start != nullptr;
  }

  Scratch<> scratch_;
  InstrTable<Descriptor> descriptors_;
  Builder builder_;
  Modes modes_;
  LoweringCallbacks *callbacks_;
};

bool lowerModes(Shader &shader, const LoweringOptions &options, bool opaque) {
  Modes modes{options.ubo.format != AddressFormat::Deref,
              options.ssbo.format != AddressFormat::Deref, opaque};
  return lowerFunctions(shader, [&](Function &function) {
    return DescriptorLowering(function, modes, options.callbacks).run();
  });
}

} // namespace

bool lowerDescriptors(Shader &shader, const LoweringOptions &options) {
  return lowerModes(shader, options, options.callbacks != nullptr);
}

bool lowerBufferDescriptors(Shader &shader, const LoweringOptions &options) {
  return lowerModes(shader, options, false);
}

} // namespace spirnir
