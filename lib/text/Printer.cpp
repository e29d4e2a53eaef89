// Prints a shader's declarations, in an order in which each comes before its uses.

#include "ir/BuiltIns.h"
#include "ir/Walks.h"
#include "spirnir/Text.h"
#include "text/BodyPrinter.h"
#include "text/DriverOpSyntax.h"
#include "text/Syntax.h"

#include <array>
#include <map>
#include <utility>

namespace spirnir {
namespace text {
namespace {

/// Prints initializers. An aggregate that occurs twice is declared once as "$n": spelling out each
/// occurrence could take exponential space.
class ConstantPrinter {
public:
  ConstantPrinter(const Symbols &symbols, Writer &out) : symbols_(symbols), out_(out) {}

  void count(const Variable &variable) {
    if (!variable.initializer())
      return;
    walk(
        {variable.initializer(), variable.type()},
        [&](Typed part, uint32_t) { return isAggregate(part) && !aggregates_[part].uses++; },
        [&](Typed part) { innerFirst_.push_back(part); });
  }

  /// After count() of every variable.
  void declareShared() {
    uint32_t next = 0;
    for (Typed part : innerFirst_) {
      Aggregate &aggregate = aggregates_[part];
      if (aggregate.uses == 1)
        continue;
      out_ << "decl_const ";
      symbols_.writeType(out_, part.second);
      out_ << ' ';
      out_.span(Span::Definition, &aggregate, [&] { out_ << '$' << next; });
      print(part.first, part.second);
      out_ << '\n';
      aggregate.number = next++;
    }
  }

  void print(const Constant *constant, const Type *type) {
    out_ << " = ";
    walk(
        {constant, type}, [&](Typed part, uint32_t position) { return open(part, position); },
        [&](Typed) { out_ << '}'; });
  }

private:
  using Typed = std::pair<const Constant *, const Type *>;
  struct Aggregate {
    uint32_t uses = 0;
    uint32_t number = kNone;
  };

  static bool isAggregate(Typed part) { return !part.first->isZero() && !part.first->isValue(); }

  /// Goes into each part for which `enter` is true, and calls `leave` after its elements.
  template <class Enter, class Leave> static void walk(Typed root, Enter enter, Leave leave) {
    struct Element {
      Typed typed;
      uint32_t position;
    };
    walkLeaves(
        Element{root, 0},
        [&](Element part) -> uint32_t {
          return enter(part.typed, part.position) ? part.typed.first->elements().size() : kLeaf;
        },
        [](Element whole, uint32_t index) {
          auto [constant, type] = whole.typed;
          return Element{{constant->elements()[index], type->child(index)}, index};
        },
        [&](Element part) { leave(part.typed); });
  }

  /// Whether its elements are still to come.
  bool open(Typed part, uint32_t position) {
    auto [constant, type] = part;
    if (position)
      out_ << ", ";
    if (constant->isZero()) {
      out_ << "zero";
    } else if (constant->isValue() && !type->is(TypeKind::Vector)) {
      out_.literal(constant->components()[0], type->bitSize(), type->scalarKind());
    } else if (constant->isValue()) {
      out_.literals(constant->components(), type->bitSize(), type->scalarKind());
    } else if (const Aggregate &aggregate = aggregates_[part]; aggregate.number != kNone) {
      out_.span(Span::Use, &aggregate, [&] { out_ << '$' << aggregate.number; });
    } else {
      out_ << '{';
      return true;
    }
    return false;
  }

  const Symbols &symbols_;
  Writer &out_;
  std::map<Typed, Aggregate> aggregates_;
  std::vector<Typed> innerFirst_;
};

class ShaderPrinter {
public:
  ShaderPrinter(const Shader &shader, std::string &text, Extras extras)
      : shader_(shader), symbols_(shader), out_(text, extras.spans), constants_(symbols_, out_),
        extras_(extras) {}

  void print() {
    printProperties();
    for (const DriverOp *op : shader_.driverOps())
      printDriverOp(out_, *op);
    for (const SpecConstant &constant : shader_.specConstants())
      printSpecConstant(constant);
    for (const KernelArgument &argument : shader_.kernelArguments())
      printKernelArgument(argument);
    for (const char *text : shader_.printfStrings())
      out_ << "printf_string " << spelt(text) << '\n';
    for (const Type *structure : symbols_.structs())
      printStruct(structure);
    printSharedConstants();
    for (const Variable *variable : shader_.variables())
      printVariable(*variable);
    for (const Function *function : shader_.functions())
      printFunction(*function);
  }

private:
  void printProperties() {
    out_ << "\nshader " << shader_.stage() << ' ' << spelt(shader_.name()) << '\n';
    uint32_t version = shader_.spirvVersion();
    out_ << "spirv_version " << (version >> 16 & 0xff) << '.' << (version >> 8 & 0xff) << '\n';
    if (shader_.environment() != Environment::Vulkan)
      out_ << "environment " << shader_.environment() << '\n';
    if (shader_.sampleShading() && !declaresSampleShading(shader_))
      out_ << "sample_shading\n";
    if (shader_.memoryModel() != MemoryModel::Glsl450)
      out_ << "memory_model " << shader_.memoryModel() << '\n';
    if (shader_.subgroupSize())
      out_ << "subgroup_size " << shader_.subgroupSize() << '\n';
    std::string_view separator = "capabilities ";
    for (const char *capability : shader_.capabilities())
      out_ << std::exchange(separator, ", ") << spelt(capability);
    if (!shader_.capabilities().empty())
      out_ << '\n';
    for (const ExecutionModeEntry &entry : shader_.executionModes()) {
      out_ << "execution_mode " << entry.mode;
      for (uint32_t operand : std::span(entry.operands, numOperands(entry.mode)))
        out_ << ' ' << operand;
      out_ << '\n';
    }
  }

  void printKernelArgument(const KernelArgument &argument) {
    out_ << "kernel_argument " << argument.kind << ' ' << spelt(argument.name) << " offset "
         << argument.offset << " size " << argument.size << " align " << argument.alignment;
    if (argument.samplerState)
      out_ << " state " << argument.samplerState;
    out_ << '\n';
  }

  void printSpecConstant(const SpecConstant &constant) {
    const Type *type = constant.type;
    out_ << "spec_const " << constant.id << ' ';
    symbols_.writeType(out_, type);
    out_ << ' ' << spelt(constant.name) << " = ";
    out_.literal(constant.value, type->bitSize(), type->scalarKind());
    if (constant.defaultValue != constant.value) {
      out_ << " default ";
      out_.literal(constant.defaultValue, type->bitSize(), type->scalarKind());
    }
    out_ << '\n';
  }

  void printStruct(const Type *structure) {
    out_ << "decl_struct ";
    symbols_.declare(out_, structure);
    bool block = structure->isBlock();
    out_.fields(structFields(block));
    out_ << " {\n";
    for (const Member &original : structure->members()) {
      Member member = original;
      out_ << "    ";
      symbols_.writeType(out_, member.type);
      out_ << ' ';
      out_.symbol(Span::Definition, &original, spelt(member.name));
      InterfaceInfo io = member.io ? *member.io : InterfaceInfo();
      out_.fields(fieldsOf(member, io));
      out_ << '\n';
    }
    out_ << "}\n";
  }

  void printSharedConstants() {
    for (const Variable *variable : shader_.variables())
      constants_.count(*variable);
    for (const Function *function : shader_.functions())
      for (const Variable *variable : function->locals())
        constants_.count(*variable);
    constants_.declareShared();
  }

  void printVariable(const Variable &variable) {
    out_ << "decl_var " << variable.mode() << ' ';
    symbols_.writeType(out_, variable.type());
    out_ << ' ';
    symbols_.declare(out_, &variable);
    auto qualifiers = VariableQualifiers::of(variable);
    out_.fields(fieldsOf(qualifiers));
    if (variable.initializer())
      constants_.print(variable.initializer(), variable.type());
    if (Slot slot = variable.slot(shader_.stage());
        slot.kind != Slot::Kind::None && slot.index != kNone)
      out_.remark([&] { out_ << "  // " << name(slot); });
    out_ << '\n';
  }

  void printParams(std::span<const Param> params) {
    std::string_view separator;
    out_ << " (";
    for (const Param &param : params) {
      out_ << std::exchange(separator, ", ");
      if (param.pointee)
        symbols_.writeType(out_ << param.mode << ' ', param.pointee);
      else
        out_.shape(param.bitSize, param.numComponents);
    }
    out_ << ')';
  }

  void printFunction(const Function &function) {
    out_ << '\n';
    if (extras_.marks)
      extras_.marks->push_back({.begin = out_.size(), .function = &function});
    out_ << "impl ";
    symbols_.declare(out_, &function);
    Hint hint = function.hint();
    if (!function.params().empty() || hint != Hint::None)
      printParams(function.params());
    out_.fields(hintFields(std::nullopt, hint));
    out_ << " {\n";
    for (const Variable *variable : function.locals()) {
      out_ << "    ";
      printVariable(*variable);
    }
    printBody(function, symbols_, out_, extras_);
    out_ << "}\n";
  }

  const Shader &shader_;
  Symbols symbols_;
  Writer out_;
  ConstantPrinter constants_;
  Extras extras_;
};

/// `shaders` is a range of pointers of any kind.
template <class Shaders> std::string printFile(const Shaders &shaders, Extras extras = {}) {
  std::string text;
  Writer(text) << "spirnir " << kFormatVersion << '\n';
  for (const auto &shader : shaders)
    ShaderPrinter(*shader, text, extras).print();
  return text;
}

} // namespace

Listing list(std::span<const ShaderPtr> shaders) {
  Listing listing;
  listing.text = printFile(shaders, {&listing.marks});
  return listing;
}

Listing listWithSpans(const Shader &shader) {
  Listing listing;
  listing.text = printFile(std::array{&shader}, {.marks = &listing.marks, .spans = &listing.spans});
  return listing;
}

Listing list(const Shader &shader, LastingNumbers &numbers) {
  Listing listing;
  listing.text = printFile(std::array{&shader}, {&listing.marks, &numbers});
  return listing;
}

} // namespace text

std::string printText(const Shader &shader) { return text::printFile(std::array{&shader}); }
std::string printText(std::span<const ShaderPtr> shaders) { return text::printFile(shaders); }

} // namespace spirnir
