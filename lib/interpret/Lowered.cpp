// The intrinsics that the lowering passes make. They reach the same memory and ports as the derefs
// that they replace, and an access that is not aligned as it claims is an error.
#include "interpret/Subgroup.h"
#include "ir/BuiltIns.h"

#include <algorithm>

namespace spirnir::interpret {
namespace {

using enum Intrinsic;

class LoweredIntrinsic {
public:
  LoweredIntrinsic(Subgroup &subgroup, const IntrinsicInstr &instr)
      : subgroup_(subgroup), machine_(subgroup.machine()), memory_(machine_.memory), instr_(instr) {
  }

  bool run() {
    if (std::optional<Mode> mode = memoryOf(instr_.op()))
      access(*mode);
    else if (const SystemValue *value = findSystemValue(instr_.op()))
      loadSystemValue(value->builtIn);
    else if (instr_.hasAttr(Attr::Location))
      instr_.hasResult() ? loadVarying() : storeVarying();
    else if (instr_.hasAttr(Attr::Interpolation)) // A job gives an input one value everywhere.
      subgroup_.define(instr_, [](unsigned) { return Components{}; });
    else
      return runAddressing() || runDeclaration();
    return true;
  }

private:
  uint64_t src(unsigned position, unsigned lane) const {
    return subgroup_.scalar(instr_.src(position), lane);
  }
  template <class Compute> bool defineScalar(Compute compute) {
    subgroup_.define(instr_, [&](unsigned lane) { return Components{compute(lane)}; });
    return true;
  }
  Pointer buffer(unsigned position, unsigned lane) const {
    return Memory::startOfRegion(src(position, lane));
  }
  Pointer base(Mode mode) const {
    for (const Variable *variable : machine_.shader.variables())
      if (mode == Mode::Constant && variable->mode() == mode)
        return machine_.addressOf(*variable);
    return mode == Mode::PushConst ? memory_.buffer(Buffer::Role::PushConstants)
                                   : machine_.addressOfBlock(mode);
  }

  /// A buffer's index is the number of its region.
  bool runAddressing() {
    switch (instr_.op()) {
    case vulkan_resource_index:
      return defineScalar([&](unsigned lane) {
        return Memory::numberOfRegion(memory_.descriptor(instr_.attr(Attr::DescSet),
                                                         instr_.attr(Attr::Binding), src(0, lane)));
      });
    case vulkan_resource_reindex:
      return defineScalar([&](unsigned lane) {
        return Memory::numberOfRegion(memory_.laterDescriptor(buffer(0, lane), src(1, lane)));
      });
    case heap_resource_index:
      return defineScalar([&](unsigned lane) {
        return Memory::numberOfRegion(machine_.load(subgroup_.target(instr_.deref(), lane),
                                                    kPointerBits, subgroup_.invocation(lane)));
      });
    case load_vulkan_descriptor:
    case load_ubo_address:
    case load_ssbo_address: return defineScalar([&](unsigned lane) { return buffer(0, lane); });
    case get_ubo_size:
    case get_ssbo_size:
      return defineScalar([&](unsigned lane) {
        return std::min<uint64_t>(memory_.bytesAfter(buffer(0, lane)), UINT32_MAX);
      });
    case load_push_constant_base_ptr:
      return defineScalar([&](unsigned) { return base(Mode::PushConst); });
    case load_shared_base_ptr: return defineScalar([&](unsigned) { return base(Mode::Shared); });
    case load_constant_base_ptr:
      return defineScalar([&](unsigned) { return base(Mode::Constant); });
    case load_scratch_base_ptr:
      return defineScalar([&](unsigned) { return base(Mode::FunctionTemp); });
    default: return false;
    }
  }

  /// A register's handle is its declaration's slot, which is unique in the shader.
  bool runDeclaration() {
    auto reg = [&](unsigned position, unsigned lane) {
      return Memory::advance(machine_.addressOfRegisters(), src(position, lane),
                             sizeof(Components));
    };
    switch (instr_.op()) {
    case decl_reg:
      return defineScalar(
          [&](unsigned) { return machine_.slotsOf(*machine_.site.function)[instr_.index()]; });
    case load_reg:
      subgroup_.define(instr_,
                       [&](unsigned lane) { return subgroup_.load(reg(0, lane), instr_, lane); });
      return true;
    case store_reg:
      subgroup_.forEachLane(
          [&](unsigned lane) { subgroup_.store(reg(1, lane), *instr_.src(0), UINT32_MAX, lane); });
      return true;
    case decl_shared: declare(Mode::Shared); return true;
    case decl_scratch: declare(Mode::FunctionTemp); return true;
    default: return false;
    }
  }

  void declare(Mode mode) {
    const uint32_t size = instr_.attr(Attr::Size);
    memory_.regionOf(base(mode)).size = size;
    // The first subgroup is the first to run.
    if (instr_.attr(Attr::ZeroInitialize) && subgroup_.invocation(0) == 0) {
      machine_.budget.step(size / sizeof(Components));
      std::ranges::fill(memory_.bytes(base(mode), size, 0), 0);
    }
  }

  Pointer target(Mode mode, unsigned lane) const {
    const unsigned first = instr_.hasAttr(Attr::WriteMask) ? 1 : 0;
    Pointer pointer = src(first, lane);
    if (mode == Mode::Ubo || mode == Mode::Ssbo)
      pointer = Memory::advance(buffer(first, lane), src(first + 1, lane));
    else if (mode != Mode::Global)
      pointer = Memory::advance(base(mode), src(first, lane));
    if (uint32_t multiple = instr_.attr(Attr::AlignMul);
        multiple && pointer % multiple != instr_.attr(Attr::AlignOffset))
      fail("misaligned: offset ", Memory::offsetOf(pointer), " is not ",
           instr_.attr(Attr::AlignOffset), " more than a multiple of ", multiple);
    return pointer;
  }

  void access(Mode mode) {
    const IntrinsicInfo &entry = info(instr_.op());
    const bool hasData = entry.srcs[entry.numSrcs - 1].kind == Operand::Kind::Bits;
    subgroup_.forEachLane([&](unsigned lane) {
      const Pointer at = target(mode, lane);
      if (instr_.hasResult())
        subgroup_.write(&instr_, lane,
                        hasData ? subgroup_.atomic(at, instr_, lane)
                                : subgroup_.load(at, instr_, lane));
      else if (hasData)
        subgroup_.store(at, *instr_.src(entry.numSrcs - 1), UINT32_MAX, lane);
      else
        subgroup_.store(at, *instr_.src(0), instr_.attr(Attr::WriteMask), lane);
    });
  }

  static uint32_t wordsOf(const Instr &value) { return value.bitSize() == 64 ? 2 : 1; }

  /// The first port of an element of a built-in, whose elements have the value's shape.
  Port builtInPort(BuiltIn builtIn, uint32_t element, const Instr &value, unsigned lane) const {
    return {.invocation = subgroup_.invocation(lane),
            .builtIn = builtIn,
            .component = element * value.numComponents() * wordsOf(value)};
  }

  Components read(Port port, bool output) const {
    const unsigned bitSize = instr_.bitSize();
    Components value{};
    for (unsigned i = 0; i < instr_.numComponents(); ++i, port = port.advanced(wordsOf(instr_)))
      value[i] = output ? machine_.ports.output(port, bitSize).value_or(machine_.undefined(bitSize))
                        : machine_.ports.input(port, bitSize);
    return value;
  }

  void loadSystemValue(BuiltIn builtIn) {
    subgroup_.define(instr_, [&](unsigned lane) {
      return read(builtInPort(builtIn, instr_.numSrcs() ? src(0, lane) : 0, instr_, lane), false);
    });
  }

  Port varyingPort(const Instr &value, unsigned lane) const {
    const unsigned last = instr_.numSrcs() - 1;
    const uint32_t location = instr_.attr(Attr::Location) + src(last, lane);
    if (src(last, lane) >= instr_.attr(Attr::Range))
      fail("out of bounds: offset ", src(last, lane), " into ", instr_.attr(Attr::Range), " slots");
    Port port = builtInPort(instr_.attr<BuiltIn>(Attr::BuiltIn), location, value, lane);
    if (port.builtIn == BuiltIn::None) {
      port.location = location;
      port.index = instr_.attr(Attr::DualSourceIndex);
      port.component = instr_.attr(Attr::Component);
    }
    if (last > 0 && instr_.op() != load_interpolated_input && instr_.op() != store_output)
      port.vertex = src(last - 1, lane);
    return port;
  }

  void loadVarying() {
    const bool output = !info(instr_.op()).canReorder;
    subgroup_.define(instr_,
                     [&](unsigned lane) { return read(varyingPort(instr_, lane), output); });
  }

  void storeVarying() {
    const Instr &value = *instr_.src(0);
    subgroup_.forEachLane([&](unsigned lane) {
      const Port port = varyingPort(value, lane);
      for (unsigned i = 0; i < value.numComponents(); ++i)
        if (instr_.attr(Attr::WriteMask) >> i & 1)
          machine_.ports.setOutput(port.advanced(i * wordsOf(value)),
                                   subgroup_.read(&value, lane)[i],
                                   instr_.attr<ScalarKind>(Attr::TexelKind), value.bitSize());
    });
  }

  Subgroup &subgroup_;
  Machine &machine_;
  Memory &memory_;
  const IntrinsicInstr &instr_;
};

} // namespace

bool runLowered(Subgroup &subgroup, const IntrinsicInstr &instr) {
  return LoweredIntrinsic(subgroup, instr).run();
}

} // namespace spirnir::interpret
