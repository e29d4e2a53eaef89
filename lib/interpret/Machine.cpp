#include "interpret/Machine.h"

#include "interpret/Subgroup.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace spirnir::interpret {

Machine::Machine(const Shader &shader, Job &job, Outcome &outcome)
    : shader(shader), job(job), site(outcome.stoppedAt), floatControls(FloatControls::of(shader)),
      grid(shader, job), budget(job.maxSteps, shader.limits().memoryBytes),
      layout(grid.subgroupSize), memory(job, budget),
      ports(shader.stage(), grid, job, outcome, budget), slots_(shader.numFunctions()),
      addresses_(shader.numVariables()),
      shared_(memory.add({Region::Kind::Shared, "shared memory", Region::kElastic})),
      scratch_(memory.add({Region::Kind::Private, "scratch memory", Region::kElastic})),
      registers_(memory.add({Region::Kind::Private, "the registers", Region::kElastic})) {
  for (const Variable *variable : shader.variables()) {
    addresses_[variable->index()] = place(*variable);
    if (variable->initializer())
      initialized_.push_back(variable);
  }
  for (const Function *function : shader.functions()) {
    numberValues(*function);
    for (const Variable *local : function->locals())
      addresses_[local->index()] = place(*local);
  }
}

void Machine::numberValues(const Function &function) {
  std::vector<size_t> &slots = slots_[function.index()];
  slots.resize(function.numInstrIndices());
  for (const Block *block : function.blocks())
    for (const Instr *instr : block->instrs()) {
      slots[instr->index()] = numSlots_;
      numSlots_ += instr->numComponents();
    }
}

Pointer Machine::place(const Variable &variable) {
  const Type *type = variable.type();
  Region region{Region::Kind::Private, concat("the variable \"", variable.name(), "\""),
                layout.size(type), &variable};
  switch (variable.mode()) {
  case Mode::Ubo:
  case Mode::Ssbo:
    if (!type->is(TypeKind::Array))
      return memory.descriptor(variable.descriptorSet(), variable.binding(), 0);
    region.kind = Region::Kind::Descriptors;
    break;
  case Mode::PushConst: return memory.buffer(Buffer::Role::PushConstants);
  case Mode::TaskPayload: return memory.buffer(Buffer::Role::TaskPayload);
  case Mode::ShaderRecord: return memory.add({.name = "shader record"});
  case Mode::Uniform:
    if (variable.io().builtIn == BuiltIn::ResourceHeapEXT)
      return memory.buffer(Buffer::Role::ResourceHeap);
    break;
  case Mode::ShaderIn:
  case Mode::ShaderOut:
  case Mode::SystemValue: region.kind = Region::Kind::Interface; break;
  case Mode::Shared:
    region.kind = Region::Kind::Shared;
    if (!type->withoutArrays()->isBlock())
      break;
    if (!sharedBlocks_)
      sharedBlocks_ = memory.add({region.kind, "the shared blocks"});
    memory.regionOf(sharedBlocks_).size =
        std::max(memory.regionOf(sharedBlocks_).size, region.size);
    return sharedBlocks_;
  default: break;
  }
  return memory.add(std::move(region));
}

uint64_t Machine::undefined(unsigned bitSize) const {
  return UINT64_MAX / UINT8_MAX * job.undefinedByte & llvm::maxUIntN(bitSize);
}

uint64_t Machine::load(Pointer from, unsigned bitSize, uint32_t invocation) {
  const Region &region = memory.regionOf(from);
  if (region.kind == Region::Kind::Interface && memory.inBounds(from, bytesOf(bitSize))) {
    Port port = findPort(*region.variable, shader.stage(), Memory::offsetOf(from), layout).first;
    port.invocation = invocation;
    if (region.variable->mode() != Mode::ShaderOut)
      return ports.input(port, bitSize);
    return ports.output(port, bitSize).value_or(undefined(bitSize));
  }
  uint64_t bits = 0;
  std::span<uint8_t> bytes = memory.bytes(from, bytesOf(bitSize), invocation);
  for (size_t i = 0; i < bytes.size(); ++i)
    bits |= uint64_t{bytes[i]} << 8 * i;
  return bitSize == 1 ? bits & 1 : bits;
}

void Machine::store(Pointer to, uint64_t bits, unsigned bitSize, uint32_t invocation) {
  const Region &region = memory.regionOf(to);
  if (region.kind == Region::Kind::Interface && memory.inBounds(to, bytesOf(bitSize))) {
    auto [port, kind] = findPort(*region.variable, shader.stage(), Memory::offsetOf(to), layout);
    port.invocation = invocation;
    return ports.setOutput(port, bits, kind, bitSize);
  }
  for (uint8_t &byte : memory.bytes(to, bytesOf(bitSize), invocation)) {
    byte = static_cast<uint8_t>(bits);
    bits >>= 8;
  }
}

void Machine::initialize(const Variable &variable, uint32_t invocation) {
  if (!variable.initializer())
    return;
  struct Part {
    const Type *type;
    const Constant *value;
    Pointer pointer;
  };
  auto child = [&](const Part &part, uint32_t index) {
    return Part{part.type->child(index),
                part.value->isZero() ? part.value : part.value->elements()[index],
                Memory::advance(part.pointer, 1, layout.offset(part.type, index))};
  };
  auto visit = [&](const Part &part) {
    budget.step();
    const auto [type, value, pointer] = part;
    if (type->isValue()) {
      for (unsigned i = 0; i < type->numComponents(); ++i)
        store(Memory::advance(pointer, i, layout.stride(type)),
              value->isZero() ? 0 : value->components()[i], type->bitSize(), invocation);
      return false;
    }
    if (!value->isZero() || variable.mode() == Mode::ShaderOut)
      return type->isAggregate();
    // Padding is cleared too, since another shared block may see it.
    std::span<uint8_t> bytes = memory.bytes(pointer, layout.size(type), invocation);
    budget.step(bytes.size() / sizeof(Components));
    std::ranges::fill(bytes, 0);
    return false;
  };
  walkParts(Part{variable.type(), variable.initializer(), addressOf(variable)}, child, visit);
}

void Machine::run() {
  auto &[x, y, z] = grid.group;
  if (std::ranges::count(grid.groups, 0U) == 0)
    for (z = 0; z < grid.groups[2]; ++z)
      for (y = 0; y < grid.groups[1]; ++y)
        for (x = 0; x < grid.groups[0]; ++x)
          runWorkgroup();
  ports.finish();
}

void Machine::runWorkgroup() {
  site = {.workgroup = grid.group};
  memory.startWorkgroup();
  std::deque<Subgroup> subgroups;
  for (uint32_t i = 0; i < grid.numSubgroups(); ++i)
    subgroups.emplace_back(*this, i);
  for (const Variable *variable : initialized_)
    for (uint32_t i = 0; i < (variable->mode() == Mode::Shared ? 1 : grid.invocations); ++i)
      initialize(*variable, i);

  // A barrier opens when every subgroup that has not ended waits at one.
  std::deque<Subgroup *> ready, waiting;
  for (Subgroup &subgroup : subgroups)
    ready.push_back(&subgroup);
  while (!ready.empty()) {
    Subgroup *subgroup = ready.front();
    ready.pop_front();
    if (Pause pause = subgroup->resume(); pause != Pause::Ended)
      (pause == Pause::Barrier ? waiting : ready).push_back(subgroup);
    if (ready.empty())
      std::swap(ready, waiting);
  }
}

bool run(const Shader &shader, Job &job, Outcome &outcome, Diagnostics &diagnostics) {
  outcome = {};
  if (guarded(diagnostics, [&] { Machine(shader, job, outcome).run(); }))
    return true;
  if (const Instr *instr = outcome.stoppedAt.instr)
    diagnostics.back().byteOffset = size_t{instr->wordOffset()} * sizeof(uint32_t);
  return false;
}

} // namespace spirnir::interpret
