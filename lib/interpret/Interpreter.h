// The reference interpreter: it runs any IR that verifies, or stops and says why it cannot.
//
// A shader is decoded once into flat code (code/Program.h). A wave of invocations, one subgroup or
// several, runs that code in step under a mask (Wave.h). The waves of a workgroup take turns, and
// workgroups run one after another (Workgroup.h). A pointer is a number that names a region and a
// byte in it (Memory.h). Inputs and outputs are kept by location and not by variable (Ports.h), so
// one job runs a shader before and after any lowering. A pipeline runs its stages through Batch.h.
#pragma once

#include "interpret/Images.h"
#include "spirnir/Shader.h"

#include <map>

namespace spirnir::interpret {

struct Buffer {
  enum class Role : uint8_t {
    Descriptor,
    PushConstants,
    ResourceHeap, ///< A buffer's descriptor in it starts with the buffer's address.
    TaskPayload,  ///< Its scalars are packed with no padding.
    AddressOnly,
  };
  Role role = Role::Descriptor;
  uint32_t set = 0, binding = 0, element = 0;
  std::string name; ///< For messages.
  std::vector<uint8_t> bytes;
  /// If set, the buffer is this memory of the caller's, which others may share, and not `bytes`.
  std::span<uint8_t> borrowed;
};

/// The physical address of the buffer at a position in Job::buffers, with 64-bit addresses.
uint64_t addressOfBuffer(size_t position);

/// One 32-bit component of an input or output. A narrower scalar takes one, a 64-bit scalar two.
struct Port {
  /// Of a mesh shader's output, the workgroup. An input with kNone is for every invocation.
  uint32_t invocation = 0;
  /// The element of a per-vertex or per-primitive array, or the number of an emitted vertex.
  uint32_t vertex = kNone;
  BuiltIn builtIn = BuiltIn::None;
  uint32_t location = 0;
  uint32_t index = 0; ///< For dual-source blending.
  /// Below 4 in a location. A built-in's are numbered on through its arrays.
  uint32_t component = 0;

  Port advanced(uint32_t components) const;
  auto operator<=>(const Port &) const = default;
};

/// What a port holds, and the kind of scalar that it is part of.
struct Signal {
  uint32_t word = 0;
  ScalarKind kind = ScalarKind::Uint;
  uint8_t bitSize = 32;
};

struct Signals {
  std::map<Port, Signal> ports;

  std::optional<uint64_t> get(Port port, unsigned bitSize) const;
  void set(Port port, uint64_t bits, ScalarKind kind, unsigned bitSize);
};

/// Something that a shader does besides writing: "discard", "emit_vertex 0".
struct Event {
  uint32_t invocation; ///< As Port::invocation.
  std::string text;
};

/// An invocation at an instruction.
struct Site {
  const Function *function = nullptr;
  const Instr *instr = nullptr;
  std::array<uint32_t, 3> workgroup{};
  /// In a batch of vertices, the VertexIndex.
  uint32_t invocation = 0;
  std::optional<std::array<uint32_t, 2>> pixel; ///< Of a fragment in a batch.
};

class Observer;

/// What is passed for one of a kernel's parameters.
struct Argument {
  enum class Kind : uint8_t { Value, Buffer, Local };
  Kind kind = Kind::Value;
  /// A position in Job::buffers, or how many bytes of local memory.
  uint32_t number = 0;
  std::vector<uint8_t> bytes; ///< Of a value. Zeros are also a null pointer.
};

struct KernelLaunch {
  std::vector<Argument> arguments; ///< One for each of Shader::kernelArguments().
  /// Without it, the size that the kernel requires.
  std::optional<std::array<uint32_t, 3>> localSize;
  std::array<uint32_t, 3> globalOffset{};
  uint32_t dimensions = 3;
};

struct Job {
  static constexpr uint64_t kDefaultMaxSteps = 100'000'000;

  std::vector<Buffer> buffers; ///< They are changed in place.
  Signals inputs;              ///< What is left out reads as zero.
  std::array<uint32_t, 3> groups = {1, 1, 1};
  /// How many vertices or fragments there are, in a stage whose shader does not say.
  uint32_t invocations = 1;
  /// A power of two up to 128. With 0, the size that the shader was translated for, or else 8.
  uint32_t subgroupSize = 0;
  /// A step is one instruction, block or copied vector in one invocation.
  uint64_t maxSteps = kDefaultMaxSteps;
  /// Each byte of an undefined value, and of memory that nothing has written.
  uint8_t undefinedByte = 0;
  Observer *tracer = nullptr;
  KernelLaunch kernel;
  /// Lets a kernel load a little past a buffer, which a device pads, with a warning.
  bool forgivesStrayLoads = true;
  Images *images = nullptr; ///< Without them, an image instruction is an error.
};

struct Outcome {
  Signals outputs; ///< Only what was written, by invocations that were not discarded.
  std::vector<Event> events;
  /// After an error, where it arose. Its instruction is null if none was running.
  Site stoppedAt;
  std::string warning; ///< About the first stray load, if there was one.
  Site warnedAt;
};

/// False after an error, which is then the last diagnostic. The shader must verify. Working memory
/// stays within its Limits::memoryBytes.
bool run(const Shader &shader, Job &job, Outcome &outcome, Diagnostics &diagnostics);

} // namespace spirnir::interpret
