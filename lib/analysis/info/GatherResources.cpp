// One walk takes every kind of variable apart by OpenGL's rules (4.6, Naming Active Resources): a
// struct has an entry for each member, an array of aggregates for each element, and an array of
// anything else one entry.
#include "analysis/info/DefaultBlock.h"
#include "analysis/info/Varyings.h"
#include "ir/Walks.h"
#include "spirnir/Resources.h"
#include "support/Failure.h"

#include <map>

namespace spirnir {
namespace {

uint32_t saturated(uint64_t bytes) {
  return static_cast<uint32_t>(std::min<uint64_t>(bytes, kNone));
}

class ResourceGatherer {
public:
  explicit ResourceGatherer(const Shader &shader)
      : shader_(shader), scratch_(shader.limits().memoryBytes), varyings_(shader, scratch_),
        memory_(scratch_), defaultBlock_(shader, scratch_),
        isReferenced_(scratch_.filled<bool>(shader.numVariables())),
        looseOffsets_(scratch_.filled<uint32_t>(shader.numVariables())) {}

  Resources run() {
    findReferences();
    for (auto [variable, offset] : defaultBlock_.uniforms)
      looseOffsets_[variable->index()] = offset;
    result_.defaultBlockSize = defaultBlock_.size;
    for (const Variable *variable : shader_.variables())
      add(*variable);
    return std::move(result_);
  }

private:
  /// What is known on the way down to a resource.
  struct Part {
    Resource resource;
    uint64_t offset = 0;
    Varying varying{}; ///< Of an input or output.
    bool isTopLevel = false;
  };

  void findReferences() {
    for (const Function *function : shader_.functions())
      for (const Block *block : function->blocks())
        for (const Instr *instr : block->instrs())
          if (const auto *deref = dyn_cast<DerefInstr>(instr);
              deref && deref->derefKind() == DerefKind::Var && deref->hasUses())
            isReferenced_[deref->variable()->index()] = true;
  }

  void add(const Variable &variable) {
    Part whole;
    whole.resource.name = variable.name();
    whole.resource.variable = &variable;
    whole.resource.type = variable.type();
    whole.resource.referenced = isReferenced_[variable.index()];
    switch (variable.mode()) {
    case Mode::ShaderIn:
    case Mode::SystemValue: return addVarying(whole, result_.inputs);
    case Mode::ShaderOut: return addVarying(whole, result_.outputs);
    case Mode::Uniform:
    case Mode::Image: return addUniform(whole);
    case Mode::AtomicCounter: return addCounter(whole);
    case Mode::Ubo: return addBlocks(whole, result_.uniformBlocks, result_.uniforms);
    case Mode::Ssbo: return addBlocks(whole, result_.storageBlocks, result_.bufferVariables);
    default: return;
    }
  }

  void addVarying(Part whole, std::vector<Resource> &list) {
    whole.varying = Varying::of(whole.resource.variable, shader_.stage());
    whole.resource.type = whole.varying.type;
    walk(whole, nullptr, [&](Part &part) {
      const InterfaceInfo &io = part.varying.io;
      Resource &resource = list.emplace_back(std::move(part.resource));
      resource.location = io.builtIn == BuiltIn::None ? io.location : kNone;
      resource.component = io.component;
      resource.index = io.index;
      resource.patch = io.flags.has(IoFlag::Patch);
    });
  }

  /// Each element takes a location, even a matrix, and each sampler or image a unit.
  void addUniform(Part whole) {
    const Variable &variable = *whole.resource.variable;
    uint64_t location = variable.io().location, unit = variable.binding();
    whole.resource.initializer = variable.initializer();
    whole.offset = looseOffsets_[variable.index()];
    walk(whole, &defaultBlock_.layout, [&](Part &part) {
      Resource &resource = result_.uniforms.emplace_back(std::move(part.resource));
      resource.location = saturated(std::exchange(location, location + resource.arraySize));
      if (resource.type->isPlainData())
        return;
      resource.offset = kNone;
      resource.unit = saturated(std::exchange(unit, unit + resource.arraySize));
    });
  }

  void addCounter(Part whole) {
    const Variable &variable = *whole.resource.variable;
    std::vector<ResourceBuffer> &buffers = result_.atomicCounterBuffers;
    auto [entry, isNew] = counterBuffers_.try_emplace(variable.binding(), buffers.size());
    ResourceBuffer &buffer = isNew ? buffers.emplace_back() : buffers[entry->second];
    buffer.binding = variable.binding();
    buffer.size =
        std::max(buffer.size, saturated(variable.offset() + memory_.size(variable.type())));
    buffer.referenced |= whole.resource.referenced;
    whole.resource.buffer = entry->second;
    whole.offset = variable.offset();
    walk(whole, &memory_,
         [&](Part &part) { result_.uniforms.push_back(std::move(part.resource)); });
  }

  void addBlocks(Part whole, std::vector<ResourceBuffer> &buffers, std::vector<Resource> &members) {
    const Variable &variable = *whole.resource.variable;
    const Type *block = variable.type()->withoutArrays();
    if (!block->is(TypeKind::Struct))
      return;
    uint64_t size = memory_.size(block);
    if (const Type *last = block->length() ? block->child(block->length() - 1) : block;
        last->is(TypeKind::Array) && last->length() == 0)
      size += memory_.stride(last);
    whole.resource.buffer = static_cast<uint32_t>(buffers.size());
    uint32_t binding = variable.binding();
    using Element = std::pair<const Type *, std::string>;
    walkLeaves(
        Element(variable.type(), block->name()),
        [&](const Element &element) {
          spend(element.second);
          if (element.first != block)
            return std::max(element.first->length(), 1U);
          buffers.push_back(
              {element.second, binding++, saturated(size), whole.resource.referenced});
          return kLeaf;
        },
        [](const Element &array, uint32_t index) {
          return Element(array.first->element(), subscripted(array.second, index));
        });

    // Members are named through their block only where it has an instance name.
    whole.resource.name = variable.name().empty() ? "" : block->name();
    whole.resource.type = block;
    walk(whole, &memory_, [&](Part &part) { members.push_back(std::move(part.resource)); });
  }

  static std::string subscripted(const std::string &name, uint32_t index) {
    return name.empty() ? name : concat(name, "[", index, "]");
  }
  void spend(const std::string &name) { varyings_.spend(1 + name.size() / sizeof(Resource)); }

  /// With no layout, the parts have no offsets.
  template <class Visit> void walk(const Part &whole, MemoryLayout *layout, Visit visit) {
    auto enter = [&](Part &part) {
      spend(part.resource.name);
      const Type *type = part.resource.type;
      if (type->is(TypeKind::Struct))
        return type->length();
      if (type->is(TypeKind::Array) &&
          (type->element()->is(TypeKind::Array) || type->element()->is(TypeKind::Struct)))
        return part.isTopLevel ? 1 : std::max(type->length(), 1U);
      finish(part, layout);
      visit(part);
      return kLeaf;
    };
    walkLeaves(whole, enter,
               [&](const Part &parent, uint32_t index) { return child(parent, index, layout); });
  }

  Part child(const Part &parent, uint32_t index, MemoryLayout *layout) {
    const Type *type = parent.resource.type;
    bool isMember = type->is(TypeKind::Struct);
    Part part = parent;
    Resource &resource = part.resource;
    resource.type = type->child(index);
    if (!isMember)
      resource.name = subscripted(resource.name, index);
    else if (!resource.name.empty() || type->isBlock())
      resource.name += concat(resource.name.empty() ? "" : ".", type->members()[index].name);
    if (resource.initializer && !resource.initializer->isZero())
      resource.initializer = resource.initializer->elements()[index];
    if (!layout) {
      part.varying = varyings_.child(parent.varying, index);
      return part;
    }
    part.offset += isMember ? layout->memberOffset(type, index) : index * layout->stride(type);
    part.isTopLevel = type->isBlock() && resource.variable->mode() == Mode::Ssbo &&
                      resource.type->is(TypeKind::Array);
    if (part.isTopLevel) {
      resource.topLevelArraySize = resource.type->length();
      resource.topLevelArrayStride = saturated(layout->stride(resource.type));
    }
    return part;
  }

  static void finish(Part &part, MemoryLayout *layout) {
    Resource &resource = part.resource;
    if (const Type *array = resource.type; array->is(TypeKind::Array)) {
      resource.name = subscripted(resource.name, 0);
      resource.type = array->element();
      resource.arraySize = array->length();
      resource.arrayStride = layout ? saturated(layout->stride(array)) : 0;
    }
    if (!layout)
      return;
    resource.offset = saturated(part.offset);
    if (const Type *matrix = resource.type; matrix->is(TypeKind::Matrix)) {
      resource.matrixStride =
          matrix->stride() ? matrix->stride() : saturated(layout->stride(matrix));
      resource.rowMajor = matrix->isRowMajor();
    }
  }

  const Shader &shader_;
  Scratch<> scratch_;
  VaryingLayout varyings_;
  MemoryLayout memory_;
  DefaultBlock defaultBlock_;
  std::span<bool> isReferenced_;
  std::span<uint32_t> looseOffsets_;
  std::map<uint32_t, uint32_t> counterBuffers_; ///< By binding.
  Resources result_;
};

} // namespace

std::optional<Resources> gatherResources(const Shader &shader, Diagnostics &diagnostics) {
  std::optional<Resources> result;
  guarded(diagnostics, [&] { result = ResourceGatherer(shader).run(); });
  return result;
}

} // namespace spirnir
