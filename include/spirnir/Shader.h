// A shader: one entry point, with the functions and variables that it reaches.
//
// A shader owns all its nodes and shares nothing mutable, so threads may work on different shaders
// at once, or read the same one.
#pragma once

#include "spirnir/ControlFlow.h"
#include "spirnir/Diagnostic.h"
#include "spirnir/Variable.h"

#include <memory>

namespace spirnir {

class Shader;
struct DriverOp;

/// A value, or with a pointee a deref of exactly that type and mode.
struct Param {
  const Type *pointee = nullptr;
  Mode mode = Mode::FunctionTemp;
  uint8_t bitSize = kPointerBits;
  uint8_t numComponents = 1;
};

class Function : public ListNode<Function> {
public:
  Shader &shader() const { return shader_; }
  /// Any bytes but zero. It may be empty, and need not be unique.
  std::string_view name() const { return name_; }
  /// Below Shader::numFunctions(), for side tables.
  uint32_t index() const { return index_; }
  std::span<const Param> params() const { return {params_, numParams_}; }
  /// Whether to inline it.
  Hint hint() const { return hint_; }
  void setHint(Hint hint) { hint_ = hint; }

  /// The variables of mode function_temp.
  List<Variable> &locals() const { return locals_; }
  /// Falling off its end returns.
  CfList &body() const { return body_; }
  Block *startBlock() const { return body_.firstBlock(); }
  /// In program order, where a definition comes before its uses, except in a loop header's phis.
  auto blocks() const { return NodeRange<Block, detail::nextBlock<Block>>(startBlock()); }
  auto blocksReversed() const {
    return NodeRange<Block, detail::prevBlock<Block>>(body_.lastBlock());
  }

  /// Indices are handed out as nodes are made, and are not reused.
  uint32_t numInstrIndices() const { return numInstrIndices_; }
  uint32_t numBlockIndices() const { return numBlockIndices_; }
  /// Numbers the instructions and blocks anew, in program order and without gaps.
  SPIRNIR_API void renumber();

  /// Nodes that are in no list yet, and whose own lists are empty. Builder makes whole constructs.
  inline Block *createBlock();
  SPIRNIR_API If *createIf(Instr *condition, uint32_t wordOffset = 0);
  SPIRNIR_API Loop *createLoop(uint32_t wordOffset = 0);
  /// Gives an instruction or block that was moved here from another function an index in this one.
  void adopt(Instr *instr) { instr->index_ = numInstrIndices_++; }
  void adopt(Block *block) { block->index_ = numBlockIndices_++; }

private:
  friend class Builder;
  friend class Shader;
  Function(Shader &shader, const char *name, std::span<const Param> params, uint32_t index)
      : shader_(shader), name_(name), params_(params.data()),
        numParams_(static_cast<uint32_t>(params.size())), index_(index) {}

  Shader &shader_;
  const char *name_;
  const Param *params_;
  mutable List<Variable> locals_;
  mutable CfList body_{nullptr};
  uint32_t numParams_;
  uint32_t index_;
  uint32_t numInstrIndices_ = 0;
  uint32_t numBlockIndices_ = 0;
  Hint hint_ = Hint::None;
};

struct ExecutionModeEntry {
  ExecutionMode mode{};
  uint32_t operands[3] = {}; ///< numOperands(mode) of them.
};

/// A specialization constant that the module declares. Its uses have been replaced by its value.
struct SpecConstant {
  const char *name = "";
  const Type *type = nullptr; ///< A scalar.
  uint32_t id = 0;
  uint64_t defaultValue = 0;
  uint64_t value = 0;
};

/// Where a kernel reads an argument, in its push constants. A pointer to local memory is an offset
/// into what follows the kernel's own shared memory, and any other pointer is an address. An image
/// or a sampler takes no bytes: it is a descriptor of set 0, whose binding is its place in the
/// list.
struct KernelArgument {
  const char *name = "";
  ArgumentKind kind = ArgumentKind::Value;
  /// In bytes.
  uint32_t offset = 0, size = 0, alignment = 1;
  uint32_t samplerState = 0; ///< Of an inline sampler: the bits of OpenCL C's CLK_ constants.
};

struct ShaderDeleter {
  SPIRNIR_API void operator()(Shader *shader) const;
};
using ShaderPtr = std::unique_ptr<Shader, ShaderDeleter>;

class SPIRNIR_API Shader {
public:
  /// An empty shader. `expectedBytes` sizes the first allocation.
  static ShaderPtr create(Stage stage, std::string_view name, const Limits &limits = {},
                          size_t expectedBytes = 4096);

  Stage stage() const { return stage_; }
  /// The entry point's name.
  std::string_view name() const { return name_; }
  const Limits &limits() const { return limits_; }

  /// As in a module's header: 0x00010300 is 1.3.
  uint32_t spirvVersion() const { return spirvVersion_; }
  void setSpirvVersion(uint32_t version) { spirvVersion_ = version; }
  MemoryModel memoryModel() const { return memoryModel_; }
  void setMemoryModel(MemoryModel model) { memoryModel_ = model; }
  /// The size that the shader was translated for, or 0 for any.
  uint32_t subgroupSize() const { return subgroupSize_; }
  void setSubgroupSize(uint32_t size) { subgroupSize_ = size; }

  Environment environment() const { return environment_; }
  void setEnvironment(Environment environment) { environment_ = environment; }
  /// Whether a fragment shader runs for each sample. The module's interface decides that, so it
  /// stays when a pass removes the variable that asked for it.
  bool sampleShading() const { return sampleShading_; }
  void setSampleShading(bool shadesSamples) { sampleShading_ = shadesSamples; }

  /// The setters copy their arguments.
  std::span<const ExecutionModeEntry> executionModes() const { return executionModes_; }
  void setExecutionModes(std::span<const ExecutionModeEntry> modes);
  /// The first entry for the mode, or null.
  const ExecutionModeEntry *find(ExecutionMode mode) const;
  /// The SPIR-V names of those that the module declares, and of the few extensions that have no
  /// capability of their own to tell them by.
  std::span<const char *const> capabilities() const { return capabilities_; }
  void setCapabilities(std::span<const std::string_view> names);
  std::span<const SpecConstant> specConstants() const { return specConstants_; }
  void setSpecConstants(std::span<const SpecConstant> constants);
  std::span<const KernelArgument> kernelArguments() const { return kernelArguments_; }
  void setKernelArguments(std::span<const KernelArgument> arguments);
  /// The formats and strings that a kernel's printf records name by their index.
  std::span<const char *const> printfStrings() const { return printfStrings_; }
  void setPrintfStrings(std::span<const std::string_view> strings);

  /// Those that declareOp() of DriverOps.h added.
  std::span<const DriverOp *const> driverOps() const { return driverOps_; }

  TypeTable &types() { return types_; }

  /// All but the locals of functions.
  List<Variable> &variables() const { return variables_; }
  uint32_t numVariables() const { return numVariables_; }
  Variable *createVariable(Mode mode, const Type *type, std::string_view name) {
    return createVariable(variables_, mode, type, name);
  }
  Variable *createLocal(Function &function, const Type *type, std::string_view name) {
    return createVariable(function.locals(), Mode::FunctionTemp, type, name);
  }

  /// With no components or elements, these give the zero of any type.
  const Constant *createConstant(std::span<const uint64_t> components);
  const Constant *createConstant(std::span<const Constant *const> elements);
  const Constant *createZero() { return createConstant(std::span<const uint64_t>()); }

  /// The first is the entry point, which has no parameters. No function calls itself, even through
  /// others.
  List<Function> &functions() const { return functions_; }
  Function *entryPoint() const { return functions_.front(); }
  uint32_t numFunctions() const { return numFunctions_; }
  /// With one empty block.
  Function *createFunction(std::string_view name, std::span<const Param> params = {});

  /// False only if no such intrinsic was ever built in it. That can spare a pass its walk.
  bool mayHave(Intrinsic op) const {
    auto number = static_cast<size_t>(op);
    return op == Intrinsic::load_deref || op == Intrinsic::store_deref ||
           (builtIntrinsics_[number / 64] >> number % 64 & 1);
  }
  /// Every instruction of every function.
  size_t countInstructions() const;

  detail::Arena &arena() { return arena_; }

private:
  friend class Builder;
  friend void adoptCapabilities(Shader &shader, std::span<const char *const> names);
  friend const DriverOp *addDriverOp(Shader &shader, const DriverOp &op);
  Shader(std::span<std::byte> buffer, Stage stage, std::string_view name, const Limits &limits);
  Variable *createVariable(List<Variable> &list, Mode mode, const Type *type,
                           std::string_view name);

  detail::Arena arena_;
  TypeTable types_;
  Limits limits_;
  const char *name_;
  mutable List<Variable> variables_;
  mutable List<Function> functions_;
  std::span<const ExecutionModeEntry> executionModes_;
  std::span<const char *const> capabilities_;
  std::span<const SpecConstant> specConstants_;
  uint32_t numVariables_ = 0;
  uint32_t numFunctions_ = 0;
  uint32_t spirvVersion_ = 0x00010600;
  uint32_t subgroupSize_ = 0;
  Stage stage_;
  MemoryModel memoryModel_ = MemoryModel::Glsl450;
  Environment environment_ = Environment::Vulkan;
  bool sampleShading_ = false;
  std::span<const DriverOp *> driverOps_;
  std::span<const KernelArgument> kernelArguments_;
  std::span<const char *const> printfStrings_;
  uint64_t builtIntrinsics_[8] = {};
};

Block *Function::createBlock() {
  return new (shader_.arena().allocate(sizeof(Block))) Block(numBlockIndices_++);
}

/// Checks every rule of the IR, and reports the first one broken.
SPIRNIR_API bool verify(const Shader &shader, Diagnostics &diagnostics);

} // namespace spirnir
