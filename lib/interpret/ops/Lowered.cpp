// The intrinsics that the lowering passes make. They reach the same memory and ports as the derefs
// that they replace, and an access that is not aligned as it claims is an error.
#include "interpret/ops/Ops.h"
#include "ir/BuiltIns.h"

#include <algorithm>

namespace spirnir::interpret {
namespace {

using enum Intrinsic;

class LoweredIntrinsic {
public:
  LoweredIntrinsic(Wave &wave, const IntrinsicInstr &instr)
      : wave_(wave), machine_(wave.machine()), memory_(machine_.memory), instr_(instr) {}

  bool run() {
    if (std::optional<Mode> mode = memoryOf(instr_.op()))
      access(*mode);
    else if (const SystemValue *value = findSystemValue(instr_.op()))
      loadSystemValue(value->builtIn);
    else if (instr_.hasAttr(Attr::Location))
      instr_.hasResult() ? loadVarying() : storeVarying();
    else if (instr_.hasAttr(Attr::Interpolation))
      loadWeights();
    else
      return runAddressing() || runDeclaration();
    return true;
  }

private:
  uint64_t src(unsigned position, unsigned lane) const {
    return wave_.scalar(instr_.src(position), lane);
  }
  template <class Compute> bool defineScalar(Compute compute) {
    wave_.definePure(instr_, [&](unsigned lane) { return Components{compute(lane)}; });
    return true;
  }
  Pointer buffer(unsigned position, unsigned lane) const {
    return memory_.startOfRegion(src(position, lane));
  }
  Pointer base(Mode mode) const { return machine_.addressOfBlock(mode); }
  uint64_t indexOf(Pointer buffer) const { return memory_.regionOf(buffer).number; }

  /// A buffer's index is the number of its region.
  bool runAddressing() {
    switch (instr_.op()) {
    case vulkan_resource_index:
      return defineScalar([&](unsigned lane) {
        return indexOf(memory_.descriptor(instr_.attr(Attr::DescSet), instr_.attr(Attr::Binding),
                                          src(0, lane)));
      });
    // The job gives BaseVertex as the shader is to see it.
    case load_is_indexed_draw: return defineScalar([](unsigned) { return uint64_t{UINT32_MAX}; });
    case vulkan_resource_reindex:
      return defineScalar([&](unsigned lane) {
        return indexOf(memory_.laterDescriptor(buffer(0, lane), src(1, lane)));
      });
    case heap_resource_index:
      return defineScalar([&](unsigned lane) {
        return indexOf(wave_.load(wave_.target(instr_.deref(), lane), kPointerBits, lane));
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

  bool runDeclaration() {
    if (instr_.op() != decl_shared && instr_.op() != decl_scratch)
      return false;
    const Pointer start = base(instr_.op() == decl_shared ? Mode::Shared : Mode::FunctionTemp);
    const uint32_t size = instr_.attr(Attr::Size);
    memory_.setSize(start, size + (instr_.op() == decl_shared ? machine_.arguments.localBytes : 0));
    // The first wave is the first to run.
    if (instr_.attr(Attr::ZeroInitialize) && wave_.invocation(0) == 0)
      wave_.clear(start, size, laneBit(0));
    return true;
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
      fail("misaligned: offset ", memory_.locate(pointer).offset, " is not ",
           instr_.attr(Attr::AlignOffset), " more than a multiple of ", multiple);
    return pointer;
  }

  void access(Mode mode) {
    const IntrinsicInfo &entry = info(instr_.op());
    const bool hasData = entry.srcs[entry.numSrcs - 1].kind == Operand::Kind::Bits;
    if (instr_.hasResult() && hasData)
      return wave_.define(instr_, [&](unsigned lane) {
        return runAtomic(wave_, instr_, lane, target(mode, lane));
      });
    const bool isMasked = instr_.hasAttr(Attr::WriteMask);
    const auto address = instr_.srcs().subspan(isMasked, instr_.numSrcs() - isMasked - hasData);
    wave_.forEachGroup(address, [&](LaneMask lanes, unsigned lane) {
      const Pointer at = target(mode, lane);
      if (instr_.hasResult())
        wave_.loadValue(at, instr_, lanes);
      else if (hasData)
        wave_.storeValue(at, *instr_.src(entry.numSrcs - 1), UINT32_MAX, lanes);
      else
        wave_.storeValue(at, *instr_.src(0), instr_.attr(Attr::WriteMask), lanes);
    });
  }

  static uint32_t wordsOf(const Instr &value) { return value.bitSize() == 64 ? 2 : 1; }

  /// The first port of an element of a built-in, whose elements have the value's shape.
  static Port builtInPort(BuiltIn builtIn, uint32_t element, const Instr &value) {
    return {.builtIn = builtIn, .component = element * value.numComponents() * wordsOf(value)};
  }

  void read(Port port, bool isOutput, LaneMask lanes) const {
    for (unsigned i = 0; i < instr_.numComponents(); ++i)
      wave_.loadVarying({.port = port.advanced(i * wordsOf(instr_)), .isOutput = isOutput},
                        wave_.cellsOf(&instr_, i), lanes);
  }

  void loadSystemValue(BuiltIn builtIn) {
    wave_.forEachGroup(instr_.srcs(), [&](LaneMask lanes, unsigned lane) {
      read(builtInPort(builtIn, instr_.numSrcs() ? src(0, lane) : 0, instr_), false, lanes);
    });
  }

  /// A pixel has one sample, at its centre.
  void loadWeights() {
    wave_.define(instr_, [&](unsigned lane) {
      return wave_.weightsAt(lane, instr_.attr<Interpolation>(Attr::Interpolation),
                             instr_.op() == load_barycentric_at_offset
                                 ? wave_.read(instr_.src(0), lane)
                                 : Components{});
    });
  }

  Port varyingPort(const Instr &value, unsigned lane) const {
    const unsigned last = instr_.numSrcs() - 1;
    const uint32_t location = instr_.attr(Attr::Location) + src(last, lane);
    if (src(last, lane) >= instr_.attr(Attr::Range))
      fail("out of bounds: offset ", src(last, lane), " into ", instr_.attr(Attr::Range), " slots");
    Port port = builtInPort(instr_.attr<BuiltIn>(Attr::BuiltIn), location, value);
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
    if (instr_.op() != load_interpolated_input)
      return wave_.forEachGroup(instr_.srcs(), [&](LaneMask lanes, unsigned lane) {
        read(varyingPort(instr_, lane), !info(instr_.op()).canReorder, lanes);
      });
    wave_.define(instr_, [&](unsigned lane) {
      const Port port = varyingPort(instr_, lane);
      Components value{};
      for (unsigned i = 0; i < instr_.numComponents(); ++i)
        value[i] = wave_.interpolate(port.advanced(i * wordsOf(instr_)), instr_.bitSize(), lane,
                                     wave_.read(instr_.src(0), lane));
      return value;
    });
  }

  void storeVarying() {
    const Instr &value = *instr_.src(0);
    wave_.forEachGroup(instr_.srcs().subspan(1), [&](LaneMask lanes, unsigned lane) {
      const Port port = varyingPort(value, lane);
      for (unsigned i = 0; i < value.numComponents(); ++i)
        if (instr_.attr(Attr::WriteMask) >> i & 1)
          wave_.storeVarying(
              {port.advanced(i * wordsOf(value)), instr_.attr<ScalarKind>(Attr::TexelKind)},
              wave_.cellsOf(&value, i), lanes);
    });
  }

  Wave &wave_;
  Machine &machine_;
  Memory &memory_;
  const IntrinsicInstr &instr_;
};

} // namespace

bool runLowered(Wave &wave, const IntrinsicInstr &instr) {
  return LoweredIntrinsic(wave, instr).run();
}

} // namespace spirnir::interpret
