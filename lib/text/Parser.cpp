// Parses a file of shaders. A shader is read in two steps: first its declarations, passing over the
// bodies of functions, then those bodies, which can so call any function. Nothing recurses: the
// control-flow tree that is being built is its own stack.

#include "ir/BuiltIns.h"
#include "spirnir/Text.h"
#include "text/DriverOpSyntax.h"
#include "text/InstrParser.h"
#include "text/Syntax.h"
#include "verify/Verifier.h"

namespace spirnir {
namespace text {
namespace {

class BodyParser {
public:
  BodyParser(Scanner &in, Declarations &declarations, Function &function)
      : in_(in), declarations_(declarations), function_(function),
        instrs_(in, declarations, function), block_(function.startBlock()) {}

  void parse() {
    in_.expect('{');
    while (block_)
      statement();
    instrs_.resolvePhis();
  }

private:
  void statement() {
    Position at = in_.position();
    if (in_.accept('}')) {
      closeList();
    } else if (in_.accept("block")) {
      if (isLabelled_ || !block_->instrs().empty())
        in_.failAt(at, "a block begins only after a brace; this is the middle of one");
      isLabelled_ = true;
      instrs_.defineLabel(block_);
    } else if (in_.accept("if")) {
      open(function_.createIf(instrs_.source()), at);
    } else if (in_.accept("loop")) {
      open(function_.createLoop(), at);
    } else if (in_.accept("decl_var")) {
      instrs_.declareLocal();
    } else {
      instrs_.instruction(block_);
    }
  }

  void startBlock(CfList &list) {
    block_ = function_.createBlock();
    list.append(block_);
    isLabelled_ = false;
    declarations_.record(static_cast<CfNode *>(block_), in_.position());
  }

  void open(Construct *construct, Position at) {
    if (uint32_t limit = function_.shader().limits().controlFlowNesting; ++depth_ > limit)
      failLimit("the nesting of ifs and loops", "control-flow-nesting", limit);
    declarations_.record(static_cast<CfNode *>(construct), at);
    Hint hint = Hint::None;
    in_.optionalFields(hintFields(construct->kind(), hint));
    construct->setHint(hint);
    in_.expect('{');
    block_->list()->append(construct);
    startBlock(construct->firstList());
  }

  /// With no brace after it, `continue` is a jump that follows the loop.
  bool acceptSecondList(const Construct *construct) {
    Position at = in_.position();
    if (isa<If>(construct) && in_.accept("else")) {
      in_.expect('{');
      return true;
    }
    if (isa<Loop>(construct) && in_.accept("continue") && in_.accept('{'))
      return true;
    in_.seek(at);
    return false;
  }

  void closeList() {
    auto *construct = cast<Construct>(block_->parent());
    if (!construct) {
      block_ = nullptr;
      return;
    }
    if (construct->secondList().empty()) {
      if (acceptSecondList(construct))
        return startBlock(construct->secondList());
      if (isa<If>(construct))
        startBlock(construct->secondList());
    }
    --depth_;
    startBlock(*construct->list());
  }

  Scanner &in_;
  Declarations &declarations_;
  Function &function_;
  InstrParser instrs_;
  Block *block_; ///< Null after the function's closing brace.
  bool isLabelled_ = false;
  uint32_t depth_ = 0;
};

class ShaderParser {
public:
  ShaderParser(Scanner &in, Shader &shader)
      : in_(in), shader_(shader), scratch_(shader.limits().memoryBytes),
        declarations_(in, shader, scratch_) {}

  /// Starts after the line that opens the shader, which is at `start`.
  void parse(Position start) {
    while (!in_.atEnd() && !in_.sees("shader") && !in_.sees("spirnir"))
      declaration();
    shader_.setCapabilities(capabilities_);
    shader_.setExecutionModes(executionModes_);
    shader_.setSpecConstants(specConstants_);
    shader_.setKernelArguments(kernelArguments_);
    shader_.setPrintfStrings(printfStrings_);
    shader_.setSampleShading(shader_.sampleShading() || declaresSampleShading(shader_));

    Position end = in_.position();
    for (auto [function, body] : bodies_) {
      in_.seek(body);
      BodyParser(in_, declarations_, *function).parse();
    }
    in_.seek(end);
    if (std::optional<BrokenRule> rule = findBrokenRule(shader_))
      in_.failAt(positionOf(*rule).value_or(start), rule->message);
  }

private:
  std::optional<Position> positionOf(const BrokenRule &rule) const {
    const void *innermostFirst[] = {rule.instr, rule.variable, rule.node, rule.function};
    for (const void *node : innermostFirst)
      if (std::optional<Position> at = declarations_.positionOf(node))
        return at;
    return std::nullopt;
  }

  void declaration() {
    if (in_.accept("decl_var"))
      declarations_.declareVariable(nullptr, declarations_.globals);
    else if (in_.accept("decl_struct"))
      declarations_.declareStruct();
    else if (in_.accept("decl_const"))
      declarations_.declareConstant();
    else if (in_.accept("decl_op"))
      parseDriverOp(in_, shader_);
    else if (in_.accept("impl"))
      function();
    else if (in_.accept("spirv_version"))
      spirvVersion();
    else if (in_.accept("environment"))
      shader_.setEnvironment(in_.enumerator<Environment>("environment"));
    else if (in_.accept("sample_shading"))
      shader_.setSampleShading(true);
    else if (in_.accept("memory_model"))
      shader_.setMemoryModel(in_.enumerator<MemoryModel>("memory model"));
    else if (in_.accept("subgroup_size"))
      shader_.setSubgroupSize(in_.number());
    else if (in_.accept("capabilities"))
      capabilities();
    else if (in_.accept("execution_mode"))
      executionMode();
    else if (in_.accept("spec_const"))
      specConstant();
    else if (in_.accept("kernel_argument"))
      kernelArgument();
    else if (in_.accept("printf_string"))
      printfStrings_.emplace_back(shader_.arena().copy(in_.name()));
    else
      in_.expected("a declaration such as decl_var or impl");
  }

  void spirvVersion() {
    uint32_t major = in_.number(8);
    in_.expect('.');
    shader_.setSpirvVersion(major << 16 | in_.number(8) << 8);
  }

  void capabilities() {
    do
      capabilities_.push_back(in_.name());
    while (in_.accept(','));
  }

  void executionMode() {
    ExecutionModeEntry entry{in_.enumerator<ExecutionMode>("execution mode")};
    for (uint32_t &operand : std::span(entry.operands, numOperands(entry.mode)))
      operand = in_.number();
    executionModes_.push_back(entry);
  }

  void kernelArgument() {
    auto numberAfter = [&](std::string_view word) {
      if (!in_.accept(word))
        in_.expected("an argument's offset, size and align");
      return in_.number();
    };
    ArgumentKind kind = in_.enumerator<ArgumentKind>("kind of argument");
    kernelArguments_.push_back({shader_.arena().copy(in_.name()), kind, numberAfter("offset"),
                                numberAfter("size"), numberAfter("align"),
                                in_.accept("state") ? in_.number() : 0});
  }

  void specConstant() {
    SpecConstant constant{.id = in_.number()};
    Position at = in_.position();
    const Type *type = constant.type = declarations_.type();
    if (!type->is(TypeKind::Scalar))
      in_.failAt(at, "a specialization constant is a scalar");
    constant.name = shader_.arena().copy(in_.name());
    in_.expect('=');
    constant.value = constant.defaultValue = in_.literal(type->bitSize(), type->scalarKind());
    if (in_.accept("default"))
      constant.defaultValue = in_.literal(type->bitSize(), type->scalarKind());
    specConstants_.push_back(constant);
  }

  Param param() {
    if (isDigit(in_.peek())) {
      Shape shape = in_.shape();
      return {.bitSize = static_cast<uint8_t>(shape.bitSize),
              .numComponents = static_cast<uint8_t>(shape.numComponents)};
    }
    auto mode = in_.enumerator<Mode>("mode");
    return {declarations_.type(), mode};
  }

  void function() {
    Symbol symbol = in_.symbol();
    std::string_view name = declarations_.declaredName(symbol);
    std::vector<Param> params;
    if (in_.peek() == '(')
      in_.list([&] { params.push_back(param()); });
    Hint hint = Hint::None;
    in_.optionalFields(hintFields(std::nullopt, hint));

    Function *declared = shader_.createFunction(name, params);
    declared->setHint(hint);
    declarations_.functions.define(in_, symbol, declared);
    declarations_.record(declared, symbol.at);
    bodies_.emplace_back(declared, in_.position());
    in_.skipBracketed('{', '}');
  }

  Scanner &in_;
  Shader &shader_;
  Scratch<size_t{32} << 10> scratch_;
  Declarations declarations_;
  std::vector<std::string_view> capabilities_;
  std::vector<ExecutionModeEntry> executionModes_;
  std::vector<SpecConstant> specConstants_;
  std::vector<KernelArgument> kernelArguments_;
  std::vector<std::string_view> printfStrings_;
  std::vector<std::pair<Function *, Position>> bodies_;
};

/// It may stand before any shader, so that files can be joined. With none, the version is 1.
void acceptVersion(Scanner &in) {
  if (!in.accept("spirnir"))
    return;
  Position at = in.position();
  if (uint32_t version = in.number(); version != kFormatVersion)
    in.failAt(at, "this is version ", version, " of the text format; only version ", kFormatVersion,
              " can be read");
}

std::vector<ShaderPtr> parseFile(Scanner &in, const Limits &limits) {
  std::vector<ShaderPtr> shaders;
  size_t bytes = 0;
  in.start();
  do {
    acceptVersion(in);
    Position start = in.position();
    in.expect("shader");
    auto stage = in.enumerator<Stage>("stage");
    Shader &shader = *shaders.emplace_back(Shader::create(stage, in.name(), limits));
    ShaderParser(in, shader).parse(start);
    bytes += shader.arena().size();
    if (shaders.size() > 1 && bytes > limits.memoryBytes)
      failLimit("the memory of all the shaders", "memory-bytes", limits.memoryBytes);
  } while (!in.atEnd());
  return shaders;
}

} // namespace
} // namespace text

std::vector<ShaderPtr> parseText(std::string_view text, Diagnostics &diagnostics,
                                 const Limits &limits) {
  std::vector<ShaderPtr> shaders;
  text::Scanner in(text);
  bool parsed = guarded(diagnostics, [&] {
    if (text.size() > limits.moduleBytes)
      failLimit("the size of the text", "module-bytes", limits.moduleBytes);
    shaders = text::parseFile(in, limits);
  });
  // The builder, the type table and the arena know nothing of the text when they meet a limit.
  if (!parsed && !diagnostics.back().line)
    diagnostics.back() = in.located(in.position(), std::move(diagnostics.back().message));
  return shaders;
}

} // namespace spirnir
