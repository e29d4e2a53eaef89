#include "interpret/Ports.h"

#include "interpret/Lanes.h"

#include "llvm/ADT/iterator_range.h"
#include "llvm/Support/MathExtras.h"

namespace spirnir::interpret {
namespace {

/// What a node of a map, or an event, is counted as.
constexpr uint64_t kEntryBytes = 96;
constexpr uint32_t kDefaultSubgroupSize = 8;

unsigned wordsOf(unsigned bitSize) { return bitSize == 64 ? 2 : 1; }

std::array<uint32_t, 3> groupSizeOf(const Shader &shader, const KernelLaunch &kernel,
                                    uint32_t otherwise) {
  if (shader.stage() != Stage::Kernel && (kernel.localSize || !kernel.arguments.empty()))
    fail("a ", shader.stage(), " shader takes no arguments and no local size");
  if (const ExecutionModeEntry *size = shader.find(ExecutionMode::LocalSize)) {
    const auto [x, y, z] = size->operands;
    if (kernel.localSize && *kernel.localSize != std::array{x, y, z})
      fail("the kernel requires a local size of ", x, ", ", y, ", ", z);
    return {x, y, z};
  }
  if (kernel.localSize)
    return *kernel.localSize;
  const ExecutionModeEntry *count =
      shader.find(shader.stage() == Stage::TessCtrl ? ExecutionMode::OutputVertices
                                                    : ExecutionMode::Invocations);
  return {count ? count->operands[0] : otherwise, 1, 1};
}

} // namespace

Port Port::advanced(uint32_t components) const {
  Port port = *this;
  port.component += components;
  if (builtIn == BuiltIn::None) {
    port.location += port.component / 4;
    port.component %= 4;
  }
  return port;
}

std::optional<uint64_t> Signals::get(Port port, unsigned bitSize) const {
  uint64_t bits = 0;
  for (unsigned i = 0; i < wordsOf(bitSize); ++i) {
    auto found = ports.find(port.advanced(i));
    if (found == ports.end())
      return std::nullopt;
    bits |= uint64_t{found->second.word} << 32 * i;
  }
  return bitSize == 1 ? bits != 0 : bits & llvm::maxUIntN(bitSize);
}

void Signals::set(Port port, uint64_t bits, ScalarKind kind, unsigned bitSize) {
  for (unsigned i = 0; i < wordsOf(bitSize); ++i)
    ports[port.advanced(i)] = {static_cast<uint32_t>(bits >> 32 * i), kind,
                               static_cast<uint8_t>(bitSize)};
}

Grid::Grid(const Shader &shader, const Job &job, uint32_t count)
    : groups(job.groups), groupSize(groupSizeOf(shader, job.kernel, count)),
      invocations(llvm::SaturatingMultiply(llvm::SaturatingMultiply(groupSize[0], groupSize[1]),
                                           groupSize[2])),
      subgroupSize(job.subgroupSize ? job.subgroupSize : shader.subgroupSize()),
      inQuads(shader.find(ExecutionMode::DerivativeGroupQuadsKHR) && groupSize[0] % 2 == 0 &&
              groupSize[1] % 2 == 0) {
  if (!subgroupSize)
    subgroupSize = kDefaultSubgroupSize;
  if (!llvm::isPowerOf2_32(subgroupSize) || subgroupSize > kMaxLanes)
    fail("the subgroup size is ", subgroupSize, ", not a power of two up to ", kMaxLanes);
  if (shader.subgroupSize() && shader.subgroupSize() != subgroupSize)
    fail("the shader is for subgroups of ", shader.subgroupSize(), ", not of ", subgroupSize);
  if (invocations == 0)
    fail("the shader has no invocations");
  if (!(Stage::Compute | Stage::Task | Stage::Mesh | Stage::Kernel).has(shader.stage()) &&
      groups != std::array<uint32_t, 3>{1, 1, 1})
    fail("a ", shader.stage(), " shader has no workgroups");
}

Varying findVarying(const Variable &variable, Stage stage, uint64_t offset, Layout &layout) {
  const InterfaceInfo &io = variable.io();
  Port port{
      .builtIn = io.builtIn, .location = io.location, .index = io.index, .component = io.component};
  Interpolation interpolation = io.interpolation;
  const Type *type = variable.type();
  auto enterElement = [&] {
    uint64_t stride = std::max<uint64_t>(layout.stride(type), 1), index = offset / stride;
    offset %= stride;
    type = type->element();
    return static_cast<uint32_t>(index);
  };
  if (variable.slotType(stage) != type)
    port.vertex = enterElement();

  // A member's own location is the one that it has in the first element of any array around it.
  uint32_t locationsBefore = 0;
  while (type->isAggregate() && port.builtIn == BuiltIn::None) {
    if (!type->is(TypeKind::Struct)) {
      uint32_t index = enterElement();
      locationsBefore += index * type->numLocations();
      continue;
    }
    const Type *parent = type;
    for (uint32_t i = 0; type == parent; ++i) {
      if (i == parent->length())
        fail("the pointer leads to no part of \"", variable.name(), "\"");
      const Member &member = parent->members()[i];
      if (member.io && member.io->location != kNone)
        port.location = member.io->location;
      if (uint64_t within = offset - layout.offset(parent, i); within < layout.size(member.type)) {
        offset = within;
        type = member.type;
        port.component = member.io ? member.io->component : 0;
        port.builtIn = member.io ? member.io->builtIn : BuiltIn::None;
        if (member.io && member.io->interpolation != Interpolation::Smooth)
          interpolation = member.io->interpolation;
      } else {
        port.location += member.type->numLocations();
      }
    }
  }
  port.location = port.builtIn == BuiltIn::None ? port.location + locationsBefore : 0;
  type = type->withoutArrays();
  if (!type->bitSize())
    fail("\"", variable.name(), "\" does not hold numbers");
  auto scalars = static_cast<uint32_t>(offset / bytesOf(type->bitSize()));
  const bool varies = stage == Stage::Fragment && variable.mode() == Mode::ShaderIn &&
                      type->scalarKind() == ScalarKind::Float && port.vertex == kNone;
  return {port.advanced(scalars * wordsOf(type->bitSize())), type->scalarKind(),
          variable.mode() == Mode::ShaderOut, varies ? interpolation : Interpolation::Flat};
}

std::optional<std::array<uint32_t, 4>> Grid::systemValue(BuiltIn builtIn,
                                                         uint32_t invocation) const {
  using Words = std::array<uint32_t, 4>;
  const auto [width, height, depth] = groupSize;
  uint32_t x = invocation % width, y = invocation / width % height;
  const uint32_t z = invocation / width / height, lane = invocation & (subgroupSize - 1);
  if (inQuads) {
    uint32_t quad = invocation / 4;
    x = quad % (width / 2) * 2 + invocation % 2;
    y = quad / (width / 2) % (height / 2) * 2 + invocation / 2 % 2;
  }
  const LaneMask all = lanesBelow(subgroupSize);
  using enum BuiltIn;
  switch (builtIn) {
  case NumWorkgroups: return Words{groups[0], groups[1], groups[2]};
  case WorkgroupSize: return Words{width, height, depth};
  case WorkgroupId: return Words{group[0], group[1], group[2]};
  case LocalInvocationId: return Words{x, y, z};
  case GlobalInvocationId:
    return Words{group[0] * width + x, group[1] * height + y, group[2] * depth + z};
  case LocalInvocationIndex: return Words{(z * height + y) * width + x};
  case NumSubgroups: return Words{numSubgroups()};
  case SubgroupId: return Words{invocation / subgroupSize};
  case SubgroupSize: return Words{subgroupSize};
  case SubgroupLocalInvocationId: return Words{lane};
  case SubgroupEqMask: return wordsOfMask(laneBit(lane));
  case SubgroupGeMask: return wordsOfMask(all & ~lanesBelow(lane));
  case SubgroupGtMask: return wordsOfMask(all & ~lanesBelow(lane + 1));
  case SubgroupLeMask: return wordsOfMask(lanesBelow(lane + 1));
  case SubgroupLtMask: return wordsOfMask(lanesBelow(lane));
  default: return std::nullopt;
  }
}

uint32_t Ports::input(Port port) const {
  const uint32_t invocation = port.invocation;
  const std::map<Port, Signal> &given = job_.inputs.ports;
  for (uint32_t owner : {invocation, kNone}) {
    port.invocation = owner;
    if (auto found = given.find(port); found != given.end())
      return found->second.word;
  }
  if (port.builtIn == BuiltIn::VertexIndex || port.builtIn == BuiltIn::VertexId ||
      port.builtIn == BuiltIn::InvocationId)
    return port.component == 0 ? invocation : 0;
  if (port.builtIn == BuiltIn::WorkDim)
    return job_.kernel.dimensions;
  if (port.builtIn == BuiltIn::GlobalOffset) // Each has two words.
    return port.component % 2 || port.component >= 6 ? 0
                                                     : job_.kernel.globalOffset[port.component / 2];
  const auto words = grid_.systemValue(port.builtIn, invocation);
  return words && port.component < words->size() ? (*words)[port.component] : 0;
}

uint32_t Ports::ownerOfOutputs(uint32_t invocation) const {
  if (stage_ == Stage::Mesh || stage_ == Stage::Task)
    return (grid_.group[2] * grid_.groups[1] + grid_.group[1]) * grid_.groups[0] + grid_.group[0];
  return stage_ == Stage::TessCtrl ? 0 : invocation;
}

auto Ports::outputsOf(uint32_t invocation) {
  return llvm::make_range(current_.ports.lower_bound({invocation, 0}),
                          current_.ports.lower_bound({invocation + 1, 0}));
}

std::optional<uint32_t> Ports::output(Port port) const {
  port.invocation = ownerOfOutputs(port.invocation);
  return current_.get(port, 32);
}

void Ports::setOutput(Port port, Signal signal) {
  port.invocation = ownerOfOutputs(port.invocation);
  if (current_.ports.insert_or_assign(port, signal).second)
    budget_.allocate(kEntryBytes);
}

void Ports::emitVertex(uint32_t invocation, uint32_t stream) {
  uint32_t vertex = numEmitted_[invocation]++;
  for (const auto &[from, signal] : outputsOf(invocation)) {
    budget_.allocate(kEntryBytes);
    Port to = from;
    to.vertex = vertex;
    outcome_.outputs.ports[to] = signal;
  }
  record(invocation, concat("emit_vertex ", stream));
}

void Ports::discard(uint32_t invocation) {
  record(invocation, "discard");
  discarded_.push_back(invocation);
}

void Ports::record(uint32_t invocation, std::string event) {
  budget_.allocate(kEntryBytes);
  outcome_.events.push_back({ownerOfOutputs(invocation), std::move(event)});
}

void Ports::finish() {
  for (uint32_t invocation : discarded_) {
    auto dropped = outputsOf(invocation);
    current_.ports.erase(dropped.begin(), dropped.end());
  }
  if (stage_ != Stage::Geometry)
    outcome_.outputs = std::move(current_);
}

} // namespace spirnir::interpret
