#include "text/Symbols.h"
#include "ir/Walks.h"
#include "text/Syntax.h"

namespace spirnir::text {
namespace {

constexpr size_t kLongestSymbol = 128, kLongestTypeName = 1024;

/// The part of a name that its symbol shows.
std::string_view stem(std::string_view name) { return name.size() > kLongestSymbol ? "" : name; }

std::string makeSymbol(std::string_view stem, uint32_t repetition, bool isReserved = false) {
  std::string symbol = stem.empty() ? "" : isReserved ? quoted(stem) : spelt(stem);
  if (repetition || stem.empty())
    appendDecimal(symbol += '#', repetition);
  return symbol;
}

bool pointsToType(const Type *type) { return type->is(TypeKind::Pointer) && type->element(); }

/// The struct, if any, under every array and pointer.
const Type *innerStruct(const Type *type) {
  while (type->is(TypeKind::Array) || pointsToType(type))
    type = type->element();
  return type->is(TypeKind::Struct) ? type : nullptr;
}

/// Writes types with their layout and symbols, or with null symbols as typeName() does.
class TypeWriter {
public:
  TypeWriter(Writer &out, const Symbols *symbols) : out_(out), symbols_(symbols) {}

  void write(const Type *type) {
    std::vector<const Type *> aroundPointers;
    const Type *base = type->withoutArrays();
    for (; pointsToType(base); base = type->withoutArrays()) {
      out_ << "ptr<" << base->mode() << ", ";
      aroundPointers.push_back(type);
      type = base->element();
    }
    writeBase(base);
    writeDimensions(type);
    for (; !aroundPointers.empty(); aroundPointers.pop_back()) {
      out_ << '>';
      writeDimensions(aroundPointers.back());
    }
  }

private:
  void writeDimensions(const Type *type) {
    for (; type->is(TypeKind::Array); type = type->element()) {
      out_ << '[';
      if (type->length())
        out_ << type->length();
      writeLayout(type, type->length() ? ", " : "", "");
      out_ << ']';
    }
  }

  void writeLayout(const Type *type, std::string_view open, std::string_view close) {
    uint32_t stride = type->stride();
    bool rowMajor = type->isRowMajor();
    if (stride && symbols_)
      out_.fields(layoutFields(stride, rowMajor), open, close);
  }

  void writeNumeric(const Type *type) {
    const NumberFamily &family = familyOf(type);
    if (type->is(TypeKind::Scalar)) {
      out_ << family.scalar;
      return;
    }
    out_ << family.prefix << (type->is(TypeKind::Vector) ? "vec" : "mat") << type->length();
    if (type->is(TypeKind::Matrix) && type->element()->length() != type->length())
      out_ << 'x' << type->element()->length();
    writeLayout(type, "<", ">");
  }

  template <class Info> void writeScalarAnd(const Type *type, Info info) {
    out_ << '<' << familyOf(type->element()).scalar;
    out_.fields(fieldsOf(info), ", ", ">");
  }

  void writeBase(const Type *type) {
    if (type->is(TypeKind::Struct)) {
      if (symbols_)
        symbols_->use(out_, type);
      else
        out_ << (type->name().empty() ? "struct" : shortened(type->name(), kLongestTypeName));
      return;
    }
    if (type->bitSize() && !type->is(TypeKind::Pointer))
      return writeNumeric(type);
    out_ << keywordOf(type->kind());
    if (type->is(TypeKind::Pointer) || type->is(TypeKind::BufferDescriptor)) {
      out_ << '<' << type->mode() << '>';
    } else if (type->hasImageInfo()) {
      writeScalarAnd(type, type->image());
    } else if (type->is(TypeKind::CooperativeMatrix)) {
      writeScalarAnd(type, type->cooperativeMatrix());
    } else if (type->is(TypeKind::TensorLayout) || type->is(TypeKind::TensorView)) {
      TensorInfo tensor = type->tensor();
      out_.fields(fieldsOf(tensor, type->kind()), "<", ">");
    }
  }

  Writer &out_;
  const Symbols *symbols_;
};

} // namespace

Symbols::Symbols(const Shader &shader)
    : variables_(shader.numVariables()), functions_(shader.numFunctions()) {
  Counts globals, functions;
  for (const Variable *variable : shader.variables())
    addVariable(variable, globals, {});
  for (const Function *function : shader.functions()) {
    std::string_view name = stem(function->name());
    functions_[function->index()] = makeSymbol(name, functions[name]++);
    for (const Param &param : function->params())
      if (param.pointee)
        addStructsIn(param.pointee);
    Counts locals;
    for (const Variable *variable : function->locals())
      addVariable(variable, locals, globals);
    for (const Block *block : function->blocks())
      for (const Instr *instr : block->instrs())
        if (const auto *deref = dyn_cast<DerefInstr>(instr))
          addStructsIn(deref->type());
  }
}

void Symbols::addVariable(const Variable *variable, Counts &counts, const Counts &outer) {
  std::string_view name = stem(variable->name());
  auto shadowed = outer.find(name);
  uint32_t repetition = counts[name]++ + (shadowed == outer.end() ? 0 : shadowed->second);
  variables_[variable->index()] = makeSymbol(name, repetition);
  addStructsIn(variable->type());
}

void Symbols::addStructsIn(const Type *type) {
  const Type *root = innerStruct(type);
  if (!root)
    return;
  auto memberStructs = [](const Type *structure, auto visit) {
    forEachPart(structure, [&](const Type *member) {
      if (const Type *inner = innerStruct(member))
        visit(inner);
    });
  };
  walkPartsFirst(
      root, memberStructs, [&](const Type *structure) { return types_.contains(structure); },
      [&](const Type *structure) { addStruct(structure); });
}

void Symbols::addStruct(const Type *type) {
  structs_.push_back(type);
  Struct &entry = types_[type];
  std::string_view name = stem(type->name());
  entry.symbol = makeSymbol(name, structNames_[name]++, numericType(name) || typeKeyword(name));
  Counts counts;
  for (const Member &member : type->members())
    ++counts[member.name];
  for (const Member &member : type->members()) {
    bool isUsable = !stem(member.name).empty() && counts[member.name] == 1;
    entry.members.push_back(isUsable ? spelt(member.name) : std::to_string(entry.members.size()));
  }
}

void Symbols::addLongName(Writer &out, std::string_view name) {
  if (stem(name).size() != name.size())
    out << " named " << quoted(name);
}

void Symbols::writeType(Writer &out, const Type *type) const { TypeWriter(out, this).write(type); }

std::string typeName(const Type *type) {
  std::string text;
  Writer out(text);
  TypeWriter(out, nullptr).write(type);
  return text;
}

} // namespace spirnir::text
