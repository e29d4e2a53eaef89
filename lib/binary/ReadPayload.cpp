// Reads a shader's declarations, then has BodyReader read its functions.
#include "binary/BodyReader.h"
#include "binary/Payload.h"
#include "ir/DriverOps.h"
#include "verify/Verifier.h"

namespace spirnir::binary {
namespace {

class DeclarationReader {
public:
  DeclarationReader(Input &in, Shader &shader, Detail detail, Arena &scratch)
      : in_(in), shader_(shader), detail_(detail), scratch_(scratch),
        types_(in, shader, detail, scratch) {}

  void read() {
    readProperties();
    readVariables(nullptr);
    std::span<Function *> functions = readList<Function *>([&] { return readFunction(); });
    in_.require(!functions.empty(), "the shader has no function");
    BodyReader bodies(in_, types_, functions, detail_, scratch_);
    std::span<Unchecked> unchecked = scratch_.uninitialized<Unchecked>(functions.size());
    for (Function *function : functions)
      unchecked[function->index()] = bodies.read(*function);
    in_.require(in_.left() == 0, "something follows the last function");
    checkWhatWasRead(shader_, unchecked);
  }

private:
  template <class T, class Read> std::span<T> readList(Read readItem) {
    std::span<T> items = scratch_.uninitialized<T>(in_.count());
    for (T &item : items)
      new (&item) T(readItem());
    return items;
  }
  std::span<std::string_view> readTexts() {
    return readList<std::string_view>([&] { return in_.text(); });
  }

  void readProperties() {
    in_.read<ShaderProperties>().applyTo(shader_);
    shader_.setCapabilities(readTexts());
    shader_.setExecutionModes(readList<ExecutionModeEntry>([&] {
      ExecutionModeEntry entry{in_.read<ExecutionMode>()};
      for (uint32_t &operand : std::span(entry.operands, numOperands(entry.mode)))
        operand = in_.read<uint32_t>();
      return entry;
    }));
    shader_.setSpecConstants(readList<SpecConstant>([&] { return readSpecConstant(); }));
    for (uint32_t left = in_.count(); left > 0; --left)
      readDriverOp();
    if (shader_.stage() != Stage::Kernel)
      return;
    shader_.setKernelArguments(readList<KernelArgument>([&] {
      auto argument = in_.read<KernelArgument>();
      argument.name = scratch_.copy(types_.name());
      return argument;
    }));
    shader_.setPrintfStrings(readTexts());
  }

  SpecConstant readSpecConstant() {
    auto constant = in_.read<SpecConstant>();
    const Type *type = constant.type = types_.type();
    in_.require(type->is(TypeKind::Scalar) &&
                    (constant.value | constant.defaultValue) >> (type->bitSize() - 1) <= 1,
                "a specialization constant is no scalar that fits its type");
    constant.name = scratch_.copy(types_.name());
    return constant;
  }

  Operand readOperand() {
    std::string_view text = in_.text();
    std::optional<Operand> operand = text.empty() ? Operand() : operandSpelt(text);
    in_.require(operand.has_value(), "an op has an impossible operand");
    return *operand;
  }

  void readDriverOp() {
    auto op = in_.read<DriverOp>();
    op.name = in_.text();
    op.result = readOperand();
    op.srcs = readList<Operand>([&] { return readOperand(); });
    op.attrs = readTexts();
    addDriverOp(shader_, op);
  }

  void readVariables(Function *function) {
    for (uint32_t left = in_.count(); left > 0; --left) {
      auto mode = in_.read<Mode>();
      const Type *type = types_.type();
      Variable *variable = function ? shader_.createLocal(*function, type, types_.name())
                                    : shader_.createVariable(mode, type, types_.name());
      variable->setMode(mode);
      in_.read<VariableQualifiers>().applyTo(*variable);
      variable->setInitializer(types_.optionalConstant());
    }
  }

  Function *readFunction() {
    std::string_view name = types_.name();
    Function *function = shader_.createFunction(name, readList<Param>([&] {
                                                  auto param = in_.read<Param>();
                                                  param.pointee = types_.optionalType();
                                                  return param;
                                                }));
    function->setHint(in_.read<Hint>());
    readVariables(function);
    return function;
  }

  Input &in_;
  Shader &shader_;
  Detail detail_;
  Arena &scratch_;
  TypeReader types_;
};

} // namespace

ShaderPtr readPayload(std::span<const uint8_t> bytes, const Limits &limits) {
  Input in(bytes);
  auto detail = static_cast<Detail>(in.byte());
  in.require(detail <= Detail::NamesAndPositions, Input::kUnknown);
  auto stage = in.read<Stage>();
  // About what a stored byte takes in memory, so that most shaders are one allocation.
  size_t expansion = detail == Detail::NamesAndPositions ? 10 : 13;
  ShaderPtr shader = Shader::create(stage, in.text(), limits, bytes.size() * expansion);
  Scratch<> scratch(limits.memoryBytes);
  DeclarationReader(in, *shader, detail, scratch).read();
  return shader;
}

} // namespace spirnir::binary
