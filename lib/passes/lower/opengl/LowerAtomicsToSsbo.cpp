// lower_atomics_to_ssbo: each binding of atomic counters becomes a storage buffer of words, and
// each deref of a counter an index into those.
#include "passes/lower/Rewrite.h"
#include "passes/lower/opengl/OpenGlPasses.h"
#include "support/Failure.h"

#include <map>

namespace spirnir {
namespace {

constexpr uint32_t kCounterBytes = 4;
constexpr const char *kOnlyAccesses =
    "an atomic counter can move to a buffer only where it is accessed, one at a time";

/// By the binding of the counters.
using CounterBuffers = std::map<uint32_t, Variable *>;

struct CounterPlace {
  Variable *buffer;
  Instr *word;
};

CounterBuffers declareCounterBuffers(Shader &shader) {
  CounterBuffers buffers;
  for (const Variable *variable : shader.variables())
    if (variable->mode() == Mode::AtomicCounter)
      buffers[variable->binding()] = nullptr;
  if (buffers.empty())
    return buffers;
  uint32_t first = firstFreeBinding(shader, uint64_t{buffers.rbegin()->first} + 1);
  const Member words{.name = "counters",
                     .type =
                         shader.types().array(Type::get(ScalarKind::Uint, 32), 0, kCounterBytes),
                     .offset = 0,
                     .access = {}};
  const Type *block = shader.types().structure("gl_AtomicCounters", {&words, 1}, true);
  for (auto &[binding, buffer] : buffers) {
    buffer = shader.createVariable(Mode::Ssbo, block, concat("gl_AtomicCounters", binding));
    buffer->setBinding(0, first + binding);
  }
  return buffers;
}

CounterPlace placeOfCounter(Builder &builder, const DerefInstr &deref, const CounterPlace *parent,
                            const CounterBuffers &buffers) {
  if (deref.derefKind() == DerefKind::Var)
    return {buffers.at(deref.variable()->binding()),
            builder.immInt(deref.variable()->offset() / kCounterBytes)};
  if (!parent || deref.derefKind() == DerefKind::PtrAsArray)
    fail("a pointer to an atomic counter is chosen at run time, so it cannot move to a buffer");
  if (deref.derefKind() != DerefKind::Array)
    return *parent;
  return {parent->buffer, addScaled(builder, parent->word, arrayIndexAs(builder, &deref),
                                    deref.type()->numLeaves())};
}

/// What orders the counters must order the buffers.
void orderBuffers(IntrinsicInstr &instr) {
  auto classes = instr.flagsAttr<MemoryClass>(Attr::MemoryModes);
  if (classes.has(MemoryClass::AtomicCounter))
    instr.setAttr(Attr::MemoryModes,
                  (classes.without(MemoryClass::AtomicCounter) | MemoryClass::Buffer).bits());
}

bool moveCounters(Function &function, const CounterBuffers &buffers) {
  Scratch<> scratch(function.shader().limits().memoryBytes);
  InstrTable<CounterPlace> places(function, scratch);
  rewriteInstrs(function, [&](Builder &builder, Instr *instr) {
    if (auto *deref = dyn_cast<DerefInstr>(instr); deref && deref->mode() == Mode::AtomicCounter) {
      if (deref->numSrcs() > 1 && places.find(deref->arrayIndex()))
        fail(kOnlyAccesses);
      places.add(deref, placeOfCounter(builder, *deref, places.find(deref->parent()), buffers));
      return true;
    }
    auto *intrinsic = dyn_cast<IntrinsicInstr>(instr);
    if (intrinsic)
      orderBuffers(*intrinsic);
    for (Use &use : instr->srcs())
      if (const CounterPlace *place = places.find(use.value())) {
        if (!intrinsic || cast<DerefInstr>(use.value())->type() != Type::get(ScalarKind::Uint, 32))
          fail(kOnlyAccesses);
        use.set(builder.derefArray(builder.derefStruct(builder.derefVar(place->buffer), 0),
                                   place->word));
      }
    return true;
  });
  return places.eraseUnused();
}

} // namespace

bool lowerAtomicsToSsbo(Shader &shader) {
  CounterBuffers buffers = declareCounterBuffers(shader);
  if (buffers.empty())
    return false;
  inlineIfPassed(shader, Mode::AtomicCounter);
  lowerFunctions(shader, [&](Function &function) { return moveCounters(function, buffers); });
  for (Variable *variable : shader.variables())
    if (variable->mode() == Mode::AtomicCounter)
      shader.variables().remove(variable);
  return true;
}

} // namespace spirnir
