#include "spirnir/Shader.h"
#include "support/Failure.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace spirnir {

static_assert(sizeof(void *) != 8 || (sizeof(Instr) == 48 && sizeof(Use) == 32),
              "the size of a node decides the speed and the memory of the whole library");

If *Use::userIf() const {
  return isCondition() ? reinterpret_cast<If *>(const_cast<Use *>(this)) - 1 : nullptr;
}

void Instr::erase() {
  for (Use &use : srcs())
    use.set(nullptr);
  block_->instrs_.remove(this);
  block_ = nullptr;
}

void Instr::moveTo(Block *block, Instr *before) {
  block_->instrs_.remove(this);
  block->instrs_.insertBefore(before, this);
  block_ = block;
}

void PhiInstr::truncate(unsigned numSrcs) {
  for (Use &use : srcs().subspan(numSrcs))
    use.set(nullptr);
  std::span<Block *> predecessors(payload<Block *>(), numSrcs);
  numSrcs_ = static_cast<uint16_t>(numSrcs);
  std::memmove(payload<void>(), static_cast<void *>(predecessors.data()),
               predecessors.size_bytes());
}

void Function::renumber() {
  numInstrIndices_ = numBlockIndices_ = 0;
  for (Block *block : blocks()) {
    adopt(block);
    for (Instr *instr : block->instrs())
      adopt(instr);
  }
}

If *Function::createIf(Instr *condition, uint32_t wordOffset) {
  return new (shader_.arena().allocate(sizeof(If) + sizeof(Use))) If(condition, wordOffset);
}

Loop *Function::createLoop(uint32_t wordOffset) {
  return new (shader_.arena().allocate(sizeof(Loop))) Loop(wordOffset);
}

// The shader stands at the start of its own first chunk, so a small one is a single allocation.
ShaderPtr Shader::create(Stage stage, std::string_view name, const Limits &limits,
                         size_t expectedBytes) {
  // With room for the name, the constructor cannot fail.
  size_t bytes = std::min(expectedBytes, limits.memoryBytes) + name.size() + 8;
  auto *memory = static_cast<std::byte *>(std::malloc(sizeof(Shader) + bytes));
  if (!memory)
    fail("out of memory");
  return ShaderPtr(new (memory) Shader({memory + sizeof(Shader), bytes}, stage, name, limits));
}

void ShaderDeleter::operator()(Shader *shader) const {
  shader->~Shader();
  std::free(shader);
}

Shader::Shader(std::span<std::byte> buffer, Stage stage, std::string_view name,
               const Limits &limits)
    : arena_(buffer, limits.memoryBytes), types_(arena_, limits.typeNesting), limits_(limits),
      name_(arena_.copy(name)), stage_(stage) {}

void Shader::setExecutionModes(std::span<const ExecutionModeEntry> modes) {
  executionModes_ = arena_.copy(modes);
}

const ExecutionModeEntry *Shader::find(ExecutionMode mode) const {
  auto entry = std::ranges::find(executionModes_, mode, &ExecutionModeEntry::mode);
  return entry == executionModes_.end() ? nullptr : &*entry;
}

void Shader::setCapabilities(std::span<const std::string_view> names) {
  std::span<const char *> copies = arena_.uninitialized<const char *>(names.size());
  for (size_t i = 0; i < names.size(); ++i)
    copies[i] = arena_.copy(names[i]);
  capabilities_ = copies;
}

void Shader::setSpecConstants(std::span<const SpecConstant> constants) {
  std::span<SpecConstant> copies = arena_.copy(constants);
  for (SpecConstant &constant : copies)
    constant.name = arena_.copy(constant.name);
  specConstants_ = copies;
}

void Shader::setKernelArguments(std::span<const KernelArgument> arguments) {
  std::span<KernelArgument> copies = arena_.copy(arguments);
  for (KernelArgument &argument : copies)
    argument.name = arena_.copy(argument.name);
  kernelArguments_ = copies;
}

void Shader::setPrintfStrings(std::span<const std::string_view> strings) {
  std::span<const char *> copies = arena_.uninitialized<const char *>(strings.size());
  for (size_t i = 0; i < strings.size(); ++i)
    copies[i] = arena_.copy(strings[i]);
  printfStrings_ = copies;
}

Variable *Shader::createVariable(List<Variable> &list, Mode mode, const Type *type,
                                 std::string_view name) {
  const char *copy = arena_.copy(name);
  auto *variable =
      new (arena_.allocate(sizeof(Variable))) Variable(mode, type, copy, numVariables_++);
  list.append(variable);
  return variable;
}

const Constant *Shader::createConstant(std::span<const uint64_t> components) {
  auto *constant = new (arena_.allocate(sizeof(Constant) + components.size_bytes()))
      Constant(static_cast<uint32_t>(components.size()), !components.empty());
  std::ranges::copy(components, reinterpret_cast<uint64_t *>(constant + 1));
  return constant;
}

const Constant *Shader::createConstant(std::span<const Constant *const> elements) {
  auto *constant = new (arena_.allocate(sizeof(Constant) + elements.size_bytes()))
      Constant(static_cast<uint32_t>(elements.size()), false);
  std::ranges::copy(elements, reinterpret_cast<const Constant **>(constant + 1));
  return constant;
}

Function *Shader::createFunction(std::string_view name, std::span<const Param> params) {
  const char *copy = arena_.copy(name);
  params = arena_.copy(params);
  auto *function =
      new (arena_.allocate(sizeof(Function))) Function(*this, copy, params, numFunctions_++);
  function->body().append(function->createBlock());
  functions_.append(function);
  return function;
}

size_t Shader::countInstructions() const {
  size_t count = 0;
  for (const Function *function : functions_)
    for (const Block *block : function->blocks())
      for (const Instr *instr = block->instrs().front(); instr; instr = instr->next())
        ++count;
  return count;
}

} // namespace spirnir
