// Parses types, structs, initializers and variables, and keeps what each symbol of a shader means.
#pragma once

#include "text/Scanner.h"

#include <map>
#include <unordered_map>

namespace spirnir::text {

/// The entities of one kind, by symbol.
template <class T> class SymbolTable {
public:
  explicit SymbolTable(std::string_view kind) : kind_(kind) {}

  void define(const Scanner &in, const Symbol &symbol, T *entity) {
    if (!entities_.emplace(symbol.key(), entity).second)
      in.failAt(symbol.at, kind_, " ", symbol.spelling(), " is declared twice");
  }
  T *find(const Symbol &symbol) const {
    auto entry = entities_.find(symbol.key());
    return entry == entities_.end() ? nullptr : entry->second;
  }
  T *get(const Scanner &in, const Symbol &symbol) const {
    T *entity = find(symbol);
    if (!entity)
      in.failAt(symbol.at, "unknown ", kind_, " ", symbol.spelling());
    return entity;
  }

private:
  std::string_view kind_;
  std::unordered_map<std::string, T *> entities_;
};

class Declarations {
public:
  Declarations(Scanner &in, Shader &shader) : in_(in), shader_(shader) {}

  const Type *type();
  /// The index of a member that is given by name or by number.
  uint32_t member(const Type *structure);
  /// The name that a declaration gives: its symbol's, unless `named "..."` comes next.
  std::string declaredName(const Symbol &symbol);

  /// Each of these starts after its keyword.
  void declareStruct();
  void declareConstant();
  /// A global where the function is null.
  void declareVariable(Function *function, SymbolTable<Variable> &scope);

  /// Where a node was written, for the verifier's complaints.
  void record(const void *node, Position at) { positions_.emplace_back(node, at); }
  std::optional<Position> positionOf(const void *node) const;

  SymbolTable<Variable> globals{"variable"};
  SymbolTable<Function> functions{"function"};

private:
  struct SharedConstant {
    const Constant *value;
    const Type *type;
  };

  const Type *baseType();
  const Type *numeric(std::string_view word, Position at);
  const Type *keywordType(TypeKind kind);
  template <class Info> const Type *scalarAnd(Info &info);
  const Type *withDimensions(const Type *element);
  const Constant *constant(const Type *type);
  const Constant *constantWithoutElements(const Type *type);

  Scanner &in_;
  Shader &shader_;
  SymbolTable<const Type> structs_{"type"};
  /// kNone for a name that several members have.
  std::map<std::pair<const Type *, std::string_view>, uint32_t> members_;
  std::unordered_map<std::string_view, SharedConstant> constants_;
  std::vector<std::pair<const void *, Position>> positions_;
};

} // namespace spirnir::text
