// How a wave reads inputs and writes outputs: in a job's ports, or in a batch's.
#include "interpret/BatchPorts.h"
#include "interpret/Wave.h"

#include "llvm/Support/MathExtras.h"

namespace spirnir::interpret {

Varying Wave::varyingAt(Place place) {
  const Variable &variable = *place.region.variable;
  return findVarying(variable, machine_.shader.stage(), place.offset,
                     machine_.layoutOf(variable.mode()));
}

Word Wave::input(Port port, unsigned lane) {
  if (port.builtIn == BuiltIn::HelperInvocation)
    return helpers_ >> lane & 1;
  if (machine_.batch && !machine_.grid.systemValue(port.builtIn, 0))
    return machine_.batch->input(port, machine_.budget)[lane];
  port.invocation = invocation(lane);
  return machine_.ports.input(port);
}

std::array<uint32_t, 2> Wave::pixelOf(unsigned lane) {
  const Components position{input({.builtIn = BuiltIn::FragCoord}, lane),
                            input({.builtIn = BuiltIn::FragCoord, .component = 1}, lane)};
  const Components whole = evaluate(AluOp::f2u32, 32, 2, {&position, 1});
  return {static_cast<uint32_t>(whole[0]), static_cast<uint32_t>(whole[1])};
}

Site Wave::siteOf(unsigned lane) {
  Site site = machine_.site;
  site.invocation = invocation(lane);
  if (machine_.batch && machine_.shader.stage() == Stage::Fragment)
    site.pixel = pixelOf(lane);
  else if (machine_.batch)
    site.invocation = input({.builtIn = BuiltIn::VertexIndex}, lane);
  return site;
}

// Nearly every compute shader reads these, and working one out takes divisions.
bool Wave::loadInvocationIds(Port port, Word *row, LaneMask lanes, Word keep) {
  const Grid &grid = machine_.grid;
  const bool isGlobal = port.builtIn == BuiltIn::GlobalInvocationId;
  if ((!isGlobal && port.builtIn != BuiltIn::LocalInvocationId) ||
      port.component >= localIds_.size() || !machine_.job.inputs.ports.empty())
    return false;
  std::vector<Word> &ids = localIds_[port.component];
  while (ids.size() < machine_.rowLength)
    ids.push_back(machine_.ports.input({.invocation = invocation(ids.size()),
                                        .builtIn = BuiltIn::LocalInvocationId,
                                        .component = port.component}));
  const Word first = isGlobal ? grid.group[port.component] * grid.groupSize[port.component] : 0;
  std::array<Word, kMaxLanes> sums;
  std::ranges::transform(ids, sums.begin(), [&](Word id) { return first + id; });
  loops_.copy(lanes, row, sums.data(), keep);
  return true;
}

void Wave::loadPort(const Varying &varying, Port port, Word *row, LaneMask lanes, Word keep) {
  BatchPorts *batch = machine_.batch;
  const auto undefined = static_cast<Word>(machine_.undefined(32));
  if (batch && varying.isOutput) {
    const BatchOutput &output = batch->output(port, machine_.budget);
    loops_.fill(lanes & ~output.written, row, undefined & keep);
    loops_.copy(lanes & output.written, row, output.words.data(), keep);
  } else if (batch && keep != 1 && !machine_.grid.systemValue(port.builtIn, 0)) {
    loops_.copy(lanes, row, batch->input(port, machine_.budget).data(), keep);
  } else if (varying.isOutput || !loadInvocationIds(port, row, lanes, keep)) {
    for (unsigned lane : Lanes{lanes}) {
      Port own = port;
      own.invocation = invocation(lane);
      const Word word =
          varying.isOutput ? machine_.ports.output(own).value_or(undefined) : input(port, lane);
      row[lane] = keep == 1 ? word != 0 : word & keep;
    }
  }
}

void Wave::loadVarying(const Varying &varying, Cells to, LaneMask lanes) {
  if (machine_.batch &&
      (Interpolation::Smooth | Interpolation::NoPerspective).has(varying.interpolation)) {
    for (unsigned lane : Lanes{lanes})
      set(to, lane,
          interpolate(varying.port, to.bitSize, lane, weightsAt(lane, varying.interpolation)));
    return;
  }
  loadPort(varying, varying.port, &words_[to.low], lanes, llvm::maxUIntN(to.bitSize));
  if (to.bitSize == 64)
    loadPort(varying, varying.port.advanced(1), &words_[to.high], lanes, ~Word{0});
}

void Wave::storeVarying(const Varying &varying, Cells from, LaneMask lanes) {
  Port port = varying.port;
  for (Row row : {from.low, from.high}) {
    if (row == kNone)
      break;
    if (machine_.batch) {
      BatchOutput &output = machine_.batch->output(port, machine_.budget);
      output.kind = varying.kind;
      output.bitSize = from.bitSize;
      output.written |= static_cast<BatchMask>(lanes);
      loops_.copy(lanes, output.words.data(), &words_[row], ~Word{0});
    } else {
      for (unsigned lane : Lanes{lanes}) {
        port.invocation = invocation(lane);
        machine_.ports.setOutput(port, {words_[row + lane], varying.kind, from.bitSize});
      }
    }
    port = port.advanced(1);
  }
}

Components Wave::weightsAt(unsigned lane, Interpolation mode, const Components &offset) const {
  if (!machine_.batch || !(Interpolation::Smooth | Interpolation::NoPerspective).has(mode))
    return {};
  auto along = [&](unsigned axis) { return std::bit_cast<float>(static_cast<Word>(offset[axis])); };
  const auto [second, third] = machine_.batch->source().weights(lane, mode, along(0), along(1));
  return {std::bit_cast<Word>(second), std::bit_cast<Word>(third)};
}

uint64_t Wave::interpolate(Port port, unsigned bitSize, unsigned lane, const Components &weights) {
  auto bitsAt = [&](uint32_t vertex) {
    port.vertex = vertex;
    const uint64_t high = bitSize == 64 ? input(port.advanced(1), lane) : 0;
    return (high << 32 | input(port, lane)) & llvm::maxUIntN(bitSize);
  };
  // A job gives an input one value for the whole fragment.
  if (!machine_.batch || bitSize < 16)
    return bitsAt(kNone);
  const uint64_t bits[] = {bitsAt(0), bitsAt(1), bitsAt(2)};
  const double first = decodeFloat(bits[0], bitSize);
  double total = first;
  // Working with differences keeps a value that all corners share exact.
  for (unsigned i = 1; i < std::size(bits); ++i)
    if (bits[i] != bits[0])
      total += decodeFloat(weights[i - 1], 32) * (decodeFloat(bits[i], bitSize) - first);
  return encodeFloat(total, bitSize);
}

} // namespace spirnir::interpret
