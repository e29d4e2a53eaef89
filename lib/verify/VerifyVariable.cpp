// The rules about variables, initializers and the shapes of types.
#include "ir/BuiltIns.h"
#include "ir/OpenGl.h"
#include "support/Failure.h"
#include "verify/Verifier.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace spirnir {
namespace {

/// Types and constants share their parts, so a walk over two of them must see each pair only once.
template <class First> class PairWalk {
public:
  using Pair = std::pair<const First *, const Type *>;

  void push(const First *first, const Type *second) {
    if (seen_.insert({first, second}).second)
      work_.emplace_back(first, second);
  }
  bool done() const { return work_.empty(); }
  Pair pop() { return work_.pop_back_val(); }

private:
  llvm::SmallDenseSet<Pair, 8> seen_;
  llvm::SmallVector<Pair, 8> work_;
};

bool fits(const Constant *initializer, const Type *variableType) {
  PairWalk<Constant> walk;
  for (walk.push(initializer, variableType); !walk.done();) {
    auto [constant, type] = walk.pop();
    if (constant->isZero())
      continue;
    if (constant->isValue()) {
      auto tooWide = [bits = type->bitSize()](uint64_t value) { return value >> (bits - 1) > 1; };
      if (!type->isValue() || constant->components().size() != type->numComponents() ||
          std::ranges::any_of(constant->components(), tooWide))
        return false;
      continue;
    }
    if (!type->isAggregate() || constant->elements().size() != type->length())
      return false;
    for (uint32_t i = 0; i < type->length(); ++i)
      walk.push(constant->elements()[i], type->child(i));
  }
  return true;
}

void checkInterface(const Variable &variable, Stage stage) {
  const InterfaceInfo &io = variable.io();
  if (!variable.type()->isPlainData())
    fail("an input or output must be made of numbers, and have a fixed size");
  if (variable.isArrayed(stage) && !variable.type()->is(TypeKind::Array))
    fail("this input or output must be an array, with an element for each vertex or primitive");
  if (variable.hasViews() && (stage != Stage::Mesh || !variable.isArrayed(stage) ||
                              !variable.type()->element()->is(TypeKind::Array)))
    fail("what is per view must be an output of a mesh shader, with an array of views");
  if (io.builtIn == BuiltIn::None) {
    if (variable.mode() == Mode::SystemValue || io.location == kNone || io.component > 3)
      fail("the variable needs a built-in, or a location and a component below 4");
    return;
  }
  bool viewIndexInput = io.builtIn == BuiltIn::ViewIndex && stage == Stage::Fragment &&
                        variable.mode() == Mode::ShaderIn;
  if (!viewIndexInput &&
      builtInMode(io.builtIn, stage, variable.mode() == Mode::ShaderOut) != variable.mode())
    fail(io.builtIn, " cannot have mode ", variable.mode(), " in a ", stage, " shader");
}

void checkAtomicCounter(const Variable &variable, const Shader &shader) {
  if (!isForOpenGl(shader))
    fail("only OpenGL has atomic counters", kTryOpenGl);
  const Type *counter = variable.type()->withoutArrays();
  if (!variable.type()->isPlainData() || counter != Type::get(ScalarKind::Uint, 32))
    fail("an atomic counter must be a 32-bit unsigned integer, or a sized array of them");
  if (variable.binding() == kNone || variable.offset() % 4 || variable.initializer())
    fail("an atomic counter has a binding, an offset that is a multiple of 4, and no initializer");
}

} // namespace

void checkVariableKind(const Variable &variable, const Shader &shader) {
  Stage stage = shader.stage();
  Mode mode = variable.mode();
  BuiltIn builtIn = variable.io().builtIn;
  bool isHeap = mode == Mode::Uniform && has(builtIn, BuiltInTrait::Heap);
  if (mode == Mode::Generic || (mode == Mode::Global && shader.stage() != Stage::Kernel))
    fail("no variable has mode ", mode);
  if (isInterfaceMode(mode))
    checkInterface(variable, stage);
  else if (builtIn != BuiltIn::None && !isHeap)
    fail("a variable of mode ", mode, " cannot be ", builtIn);
  if (mode == Mode::AtomicCounter)
    checkAtomicCounter(variable, shader);
  // OpenGL's API can set a uniform, and the unit of a sampler or an image.
  if (isForOpenGl(shader) && (mode == Mode::Uniform || mode == Mode::Image) &&
      (!variable.initializer() || variable.type()->isPlainData()))
    return;
  bool isDescriptor =
      mode == Mode::Uniform || mode == Mode::Image || mode == Mode::Ubo || mode == Mode::Ssbo;
  if (isDescriptor && !isHeap && (variable.descriptorSet() == kNone || variable.binding() == kNone))
    fail("a variable of mode ", mode, " needs a set and a binding");
  if (mode == Mode::Constant && !variable.initializer())
    fail("a variable of mode ", mode, " needs an initializer");
  if (variable.initializer() && ((isReadOnly(mode) && mode != Mode::Constant) ||
                                 mode == Mode::Ssbo || !variable.type()->isPlainData()))
    fail("a variable of this mode or type cannot have an initializer");
}

void checkVariable(const Variable &variable, const Shader &shader) {
  checkVariableKind(variable, shader);
  if (variable.initializer() && !fits(variable.initializer(), variable.type()))
    fail("the initializer does not fit the variable's type");
}

bool canCopy(const Type *to, const Type *from) {
  if (to == from && to->isPlainData())
    return true;
  PairWalk<Type> walk;
  for (walk.push(to, from); !walk.done();) {
    auto [a, b] = walk.pop();
    if (a->kind() != b->kind() || a->length() != b->length())
      return false;
    if (a->is(TypeKind::Struct)) {
      for (uint32_t i = 0; i < a->length(); ++i)
        walk.push(a->child(i), b->child(i));
    } else if (a->isAggregate() || a->is(TypeKind::Vector)) {
      if (a->length() == 0)
        return false;
      walk.push(a->element(), b->element());
    } else if (a != b || !(a->isValue() || a->kind() >= TypeKind::CooperativeMatrix)) {
      return false;
    }
  }
  return true;
}

} // namespace spirnir
