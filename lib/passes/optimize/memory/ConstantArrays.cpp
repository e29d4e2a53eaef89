// promote_constant_arrays: a local array into which only constants are stored, and only one into
// each element, becomes read-only data that goes with the shader. Where the stores stand does not
// matter: a load that comes before them is undefined, so it may give the constant too. Equal tables
// become one, and a load from a table with constant indices becomes its value.
#include "analysis/Components.h"
#include "edit/Edit.h"
#include "ir/OpTraits.h"
#include "passes/lower/Rewrite.h"
#include "passes/optimize/memory/FilledArray.h"
#include "passes/optimize/memory/MemoryPasses.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace spirnir {
namespace {

/// A table is at most this many times as long as the code that filled it.
constexpr uint32_t kMaxSparsity = 4;

class TableMaker {
public:
  TableMaker(Shader &shader, VariableAccesses &accesses, Arena &scratch)
      : shader_(shader), accesses_(accesses), scratch_(scratch) {}

  bool promote(Function &function, Variable *local) {
    std::optional<FilledArray> array = FilledArray::of(local, accesses_, kMaxSparsity, scratch_);
    std::span<const uint64_t> contents = array ? contentsOf(*array) : std::span<uint64_t>();
    if (contents.empty())
      return false;
    unsigned count = array->vector->numComponents();
    bool isUniform =
        std::ranges::equal(contents.subspan(count), contents.first(contents.size() - count));
    Builder builder(function);
    Variable *table = nullptr;
    for (auto [access, owner] : accesses_.of(local)) {
      builder.setCursorBefore(access);
      if (!access->hasResult()) {
        access->erase();
      } else if (isUniform && !isComponent(*access->deref())) {
        replaceInstr(access, builder.constant(access->bitSize(), contents.first(count)));
      } else {
        table = table ? table : tableFor(*local, *array, contents);
        access->use(0).set(rebuildPath(builder, access->deref(), table));
      }
    }
    accesses_.eraseUnusedDerefs(local);
    function.locals().remove(local);
    return true;
  }

private:
  /// Every component of every element; empty unless they are constants.
  std::span<const uint64_t> contentsOf(const FilledArray &array) {
    size_t count = array.vector->numComponents();
    std::span<uint64_t> values = scratch_.filled<uint64_t>(array.numElements * count);
    std::span<bool> written = scratch_.filled<bool>(values.size());
    for (auto [store, element] : array.stores)
      for (unsigned i = 0; i < count; ++i) {
        AluSrc stored = originOf(channel(store->src(1), i));
        if (!(store->attr(Attr::WriteMask) >> i & 1) || isa<UndefInstr>(stored.value))
          continue;
        std::optional<uint64_t> value = constantOf(stored);
        size_t at = element * count + i;
        if (!value || (std::exchange(written[at], true) && values[at] != *value))
          return {};
        values[at] = *value;
      }
    return values;
  }

  Variable *tableFor(const Variable &local, const FilledArray &array,
                     std::span<const uint64_t> contents) {
    Variable *&table = tables_[{local.type(), llvm::ArrayRef(contents.data(), contents.size())}];
    if (table) {
      table->setRelaxedPrecision(table->relaxedPrecision() && local.relaxedPrecision());
      return table;
    }
    size_t count = array.vector->numComponents();
    std::span<const Constant *> parts = scratch_.uninitialized<const Constant *>(array.numElements);
    for (size_t i = 0; i < parts.size(); ++i)
      parts[i] = shader_.createConstant(contents.subspan(i * count, count));
    for (size_t length : llvm::reverse(array.lengths)) {
      for (size_t i = 0; i < parts.size() / length; ++i)
        parts[i] = shader_.createConstant(parts.subspan(i * length, length));
      parts = parts.first(parts.size() / length);
    }
    table = shader_.createVariable(Mode::Constant, local.type(), local.name());
    table->setInitializer(parts[0]);
    table->setRelaxedPrecision(local.relaxedPrecision());
    return table;
  }

  Shader &shader_;
  VariableAccesses &accesses_;
  Arena &scratch_;
  llvm::DenseMap<std::pair<const Type *, llvm::ArrayRef<uint64_t>>, Variable *> tables_;
};

bool foldLoad(Function &function, IntrinsicInstr *load, const Constant *constant) {
  static constexpr uint64_t kZeros[4] = {};
  unsigned first = 0;
  for (const DerefInstr *step : pathTo(load->deref())) {
    std::optional<uint32_t> child = knownChild(*step);
    if (!child)
      return false;
    if (isComponent(*step))
      first = *child;
    else if (!constant->isZero())
      constant = constant->elements()[*child];
  }
  std::span<const uint64_t> values = constant->isZero() ? kZeros : constant->components();
  Builder builder(function);
  builder.setCursorBefore(load);
  replaceInstr(load,
               builder.constant(load->bitSize(), values.subspan(first, load->numComponents())));
  return true;
}

bool isTable(const Variable *variable) { return variable->mode() == Mode::Constant; }

/// Lowered loads read the first table without naming it.
bool hasLoweredLoads(const Shader &shader) {
  for (const Function *function : shader.functions())
    for (const Block *block : function->blocks())
      for (const Instr *instr : block->instrs())
        if (const auto *load = dyn_cast<IntrinsicInstr>(instr);
            load && traits(load->op()).memory == Mode::Constant)
          return true;
  return false;
}

bool foldTables(Shader &shader, Arena &scratch) {
  VariableAccesses accesses(shader, Mode::Constant, scratch);
  bool progress = false, isFirst = true;
  for (Variable *table : shader.variables()) {
    if (!isTable(table))
      continue;
    for (auto [load, function] : accesses.of(table))
      progress |= foldLoad(*function, load, table->initializer());
    bool mayBeLowered = std::exchange(isFirst, false);
    if (accesses.eraseUnusedDerefs(table) && !(mayBeLowered && hasLoweredLoads(shader))) {
      shader.variables().remove(table);
      progress = true;
    }
  }
  return progress;
}

} // namespace

bool promoteConstantArrays(Shader &shader, LocalAccesses &locals) {
  Scratch<> scratch(shader.limits().memoryBytes);
  bool progress = false;
  if (hasLocals(shader)) {
    TableMaker maker(shader, locals.get(), scratch);
    for (Function *function : shader.functions())
      for (Variable *local : function->locals())
        progress |= maker.promote(*function, local);
    if (progress)
      checkInstructionLimit(shader);
  }
  return (std::ranges::any_of(shader.variables(), isTable) && foldTables(shader, scratch)) ||
         progress;
}

} // namespace spirnir
