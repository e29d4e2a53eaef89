// What the printer calls each struct, member, variable and function.
//
// Names in the IR may be empty, repeated or huge. A symbol is the name, with "#n" after its n-th
// repetition, so it depends on nothing but the order of declarations. An empty or very long name
// leaves only the "#n", which keeps the text linear in the size of the IR.
#pragma once

#include "text/Writer.h"

#include <unordered_map>

namespace spirnir::text {

class Symbols {
public:
  explicit Symbols(const Shader &shader);

  /// Every struct that the shader uses, each after those in it.
  std::span<const Type *const> structs() const { return structs_; }

  std::string_view of(const Variable *variable) const { return variables_[variable->index()]; }
  std::string_view of(const Function *function) const { return functions_[function->index()]; }
  std::string_view of(const Type *structure) const { return types_.at(structure).symbol; }
  /// Its name, or its index where the name would not do.
  std::string_view of(const Type *structure, uint32_t member) const {
    return types_.at(structure).members[member];
  }

  template <class T> void use(Writer &out, const T *entity) const {
    out.symbol(Span::Use, entity, of(entity));
  }
  void use(Writer &out, const Type *structure, uint32_t member) const {
    out.symbol(Span::Use, &structure->members()[member], of(structure, member));
  }
  /// The symbol in a declaration, with the name after it if the symbol leaves that out.
  template <class T> void declare(Writer &out, const T *entity) const {
    out.symbol(Span::Definition, entity, of(entity));
    addLongName(out, entity->name());
  }
  void writeType(Writer &out, const Type *type) const;

private:
  using Counts = std::unordered_map<std::string_view, uint32_t>;
  struct Struct {
    std::string symbol;
    std::vector<std::string> members;
  };

  static void addLongName(Writer &out, std::string_view name);
  void addVariable(const Variable *variable, Counts &counts, const Counts &outer);
  void addStructsIn(const Type *type);
  void addStruct(const Type *type);

  std::vector<std::string> variables_, functions_;
  std::unordered_map<const Type *, Struct> types_;
  std::vector<const Type *> structs_;
  Counts structNames_;
};

/// For people rather than the parser: with no layout, and structs by their own names.
std::string typeName(const Type *type);

} // namespace spirnir::text
