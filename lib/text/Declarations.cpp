#include "text/Declarations.h"
#include "text/Symbols.h"
#include "text/Syntax.h"

#include <algorithm>

namespace spirnir::text {

static uint64_t tagOf(const Type *structure) { return reinterpret_cast<uintptr_t>(structure); }

// Pointers nest from the left and arrays from the right, so a stack of the open pointers is enough.
const Type *Declarations::type() {
  ArenaVector<Mode> pointers(scratch);
  const Type *result = nullptr;
  while (!result && in_.accept("ptr")) {
    in_.expect('<');
    auto mode = in_.enumerator<Mode>("mode");
    if (mode == Mode::Global) {
      in_.expect('>');
      result = shader_.types().pointer(mode, nullptr);
    } else {
      in_.expect(',');
      pointers.push(mode);
    }
  }
  result = withDimensions(result ? result : baseType());
  for (; !pointers.empty(); pointers.pop()) {
    in_.expect('>');
    result = withDimensions(shader_.types().pointer(pointers.back(), result));
  }
  return result;
}

// As in GLSL, the first dimension is the outermost.
const Type *Declarations::withDimensions(const Type *element) {
  struct Dimension {
    uint32_t length = 0, stride = 0;
  };
  ArenaVector<Dimension> dimensions(scratch);
  while (in_.accept('[')) {
    Dimension &dimension = dimensions.push();
    if (Position at = in_.position(); isDigit(in_.peek())) {
      dimension.length = in_.number();
      if (!dimension.length)
        in_.failAt(at, "an array cannot be empty; write [] for a length known only at run time");
      in_.accept(',');
    }
    in_.fieldsUntil(']', {Field("stride", dimension.stride)});
  }
  for (; !dimensions.empty(); dimensions.pop())
    element = shader_.types().array(element, dimensions.back().length, dimensions.back().stride);
  return element;
}

const Type *Declarations::baseType() {
  Position at = in_.position();
  std::string_view word = in_.peekWord();
  if (std::optional<NumericType> named = numericType(word)) {
    in_.word("a type");
    return numeric(*named, at);
  }
  if (std::optional<TypeKind> kind = typeKeyword(word)) {
    in_.expect(word);
    return keywordType(*kind);
  }
  if (word.empty() ? in_.peek() != '"' && in_.peek() != '#' : isDigit(word[0]))
    in_.expected("a type");
  return structs_.get(in_, in_.symbol());
}

const Type *Declarations::numeric(NumericType named, Position at) {
  auto [column, columns] = named;
  uint32_t stride = 0;
  bool rowMajor = false;
  if (column->is(TypeKind::Vector) && in_.accept('<'))
    in_.fieldsUntil('>', layoutFields(stride, rowMajor));
  if (rowMajor && !(columns && stride))
    in_.failAt(at, "only a matrix with a stride can be row_major");
  if (columns)
    return shader_.types().matrix(column, columns, stride, rowMajor);
  return stride ? shader_.types().stridedVector(column, stride) : column;
}

/// Reads "<float, key=value>" into the info, and gives the scalar.
template <class Info> const Type *Declarations::scalarAnd(Info &info) {
  in_.expect('<');
  std::optional<NumericType> scalar = numericType(in_.peekWord());
  if (!scalar || !scalar->column->is(TypeKind::Scalar))
    in_.expected("a scalar type");
  in_.word("a scalar type");
  in_.accept(',');
  in_.fieldsUntil('>', fieldsOf(info));
  return scalar->column;
}

const Type *Declarations::keywordType(TypeKind kind) {
  TypeTable &types = shader_.types();
  switch (kind) {
  case TypeKind::Texture:
  case TypeKind::SampledImage:
  case TypeKind::Image: {
    ImageInfo image;
    const Type *scalar = scalarAnd(image);
    return types.image(kind, scalar, image);
  }
  case TypeKind::CooperativeMatrix: {
    CooperativeMatrixInfo matrix;
    const Type *scalar = scalarAnd(matrix);
    return types.cooperativeMatrix(scalar, matrix);
  }
  case TypeKind::TensorLayout:
  case TypeKind::TensorView: {
    Position at = in_.position();
    TensorInfo tensor;
    in_.expect('<');
    in_.fieldsUntil('>', fieldsOf(tensor, kind));
    if (tensor.dimensions < 1 || tensor.dimensions > std::size(tensor.permutation))
      in_.failAt(at, "a tensor has 1 to ", std::size(tensor.permutation), " dimensions");
    return types.tensor(kind, tensor);
  }
  case TypeKind::BufferDescriptor: {
    in_.expect('<');
    auto mode = in_.enumerator<Mode>("mode");
    in_.expect('>');
    return types.bufferDescriptor(mode);
  }
  default: return types.opaque(kind);
  }
}

std::string_view Declarations::declaredName(const Symbol &symbol) {
  return in_.accept("named") ? in_.name() : symbol.name;
}

void Declarations::declareStruct() {
  if (std::string_view word = in_.peekWord(); numericType(word) || typeKeyword(word))
    in_.failAt(in_.position(), word, " is a built-in type; put the struct's name in quotes");
  Symbol symbol = in_.symbol();
  std::string_view name = declaredName(symbol);
  bool block = false;
  in_.optionalFields(structFields(block));

  ArenaVector<Member> members(scratch);
  for (in_.expect('{'); !in_.accept('}');) {
    Member &member = members.push(Member{.type = type()});
    member.name = scratch.copy(in_.name());
    auto *io = scratch.make<InterfaceInfo>();
    member.io = io;
    if (in_.peek() == '(')
      in_.optionalFields(fieldsOf(member, *io));
  }
  const Type *structure = shader_.types().structure(name, members.from(0), block);
  structs_.define(in_, symbol, structure);
  for (uint32_t index = 0; index < structure->length(); ++index) {
    std::string_view memberName = structure->members()[index].name;
    // Types are interned, so two declarations may give the same one.
    if (!members_.insert(memberName, index, tagOf(structure)))
      if (uint32_t &known = *members_.find(memberName, tagOf(structure)); known != index)
        known = kNone;
  }
}

uint32_t Declarations::member(const Type *structure) {
  Position at = in_.position();
  if (isDigit(in_.peek())) {
    uint32_t index = in_.number();
    if (index >= structure->length())
      in_.failAt(at, typeName(structure), " has no member ", index);
    return index;
  }
  std::string_view name = in_.name();
  const uint32_t *index = members_.find(name, tagOf(structure));
  if (!index)
    in_.failAt(at, typeName(structure), " has no member ", spelt(name));
  if (*index == kNone)
    in_.failAt(at, typeName(structure), " has several members ", spelt(name), "; give the index");
  return *index;
}

/// Null, with nothing read, where a list of elements has to follow.
const Constant *Declarations::constantWithoutElements(const Type *type) {
  Position at = in_.position();
  if (in_.accept("zero"))
    return shader_.createZero();
  if (in_.peek() == '$') {
    std::string_view name = in_.wordAfter('$', "a constant");
    const SharedConstant *shared = constants_.find(name);
    if (!shared)
      in_.failAt(at, "unknown constant $", name);
    if (shared->type != type)
      in_.failAt(at, "$", name, " is not of this type and layout: ", typeName(type));
    return shared->value;
  }
  if (type->isAggregate() && type->length())
    return nullptr;
  if (!type->isValue())
    in_.failAt(at, "the only initializer of ", typeName(type), " is zero");

  std::vector<uint64_t> components;
  auto read = [&] { components.push_back(in_.literal(type->bitSize(), type->scalarKind())); };
  type->is(TypeKind::Vector) ? in_.list(read) : read();
  if (components.size() != type->numComponents())
    in_.failAt(at, typeName(type), " takes ", counted(type->numComponents(), "component"), ", not ",
               components.size());
  return shader_.createConstant(components);
}

const Constant *Declarations::constant(const Type *type) {
  struct Open {
    const Type *type;
    size_t first; ///< Of its elements.
  };
  std::vector<Open> open;
  std::vector<const Constant *> elements;
  while (true) {
    const Constant *part = constantWithoutElements(type);
    if (!part) {
      in_.expect('{');
      open.push_back({type, elements.size()});
      type = type->child(0);
      continue;
    }
    for (; !open.empty(); open.pop_back()) {
      elements.push_back(part);
      auto [aggregate, first] = open.back();
      size_t count = elements.size() - first;
      bool more = in_.accept(',') && in_.peek() != '}';
      if (more != (count < aggregate->length()))
        in_.failAt(in_.position(), typeName(aggregate), " takes ", aggregate->length(),
                   " elements, with commas between them");
      if (more) {
        type = aggregate->child(count);
        break;
      }
      in_.expect('}');
      part = shader_.createConstant(std::span(elements).subspan(first));
      elements.resize(first);
    }
    if (open.empty())
      return part;
  }
}

void Declarations::declareConstant() {
  const Type *declared = type();
  Position at = in_.position();
  std::string_view name = in_.wordAfter('$', "a constant's name such as $0");
  in_.expect('=');
  if (!constants_.insert(name, {constant(declared), declared}))
    in_.failAt(at, "constant $", name, " is declared twice");
}

void Declarations::declareVariable(Function *function, SymbolTable<Variable> &scope) {
  auto mode = in_.enumerator<Mode>("mode");
  const Type *declared = type();
  Symbol symbol = in_.symbol();
  std::string_view name = declaredName(symbol);
  Variable *variable = function ? shader_.createLocal(*function, declared, name)
                                : shader_.createVariable(mode, declared, name);
  variable->setMode(mode);
  scope.define(in_, symbol, variable);
  record(variable, symbol.at);

  if (in_.peek() == '(') {
    VariableQualifiers qualifiers;
    in_.optionalFields(fieldsOf(qualifiers));
    qualifiers.applyTo(*variable);
  }
  if (in_.accept('='))
    variable->setInitializer(constant(declared));
}

std::optional<Position> Declarations::positionOf(const void *node) const {
  for (auto [recorded, at] : positions_)
    if (recorded == node)
      return at;
  return std::nullopt;
}

} // namespace spirnir::text
