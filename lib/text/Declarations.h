// Parses types, structs, initializers and variables, and keeps what each symbol of a shader means.
#pragma once

#include "text/Scanner.h"

namespace spirnir::text {

/// The entities of one kind, by symbol.
template <class T> class SymbolTable {
public:
  SymbolTable(std::string_view kind, Arena &scratch) : kind_(kind), entities_(scratch) {}

  void define(const Scanner &in, const Symbol &symbol, T *entity) {
    if (!entities_.insert(symbol.name, entity, symbol.repetition))
      in.failAt(symbol.at, kind_, " ", symbol.spelling(), " is declared twice");
  }
  T *find(const Symbol &symbol) const {
    T **entity = entities_.find(symbol.name, symbol.repetition);
    return entity ? *entity : nullptr;
  }
  T *get(const Scanner &in, const Symbol &symbol) const {
    T *entity = find(symbol);
    if (!entity)
      in.failAt(symbol.at, "unknown ", kind_, " ", symbol.spelling());
    return entity;
  }

private:
  std::string_view kind_;
  NameTable<T *> entities_;
};

class Declarations {
public:
  Declarations(Scanner &in, Shader &shader, Arena &scratch)
      : scratch(scratch), in_(in), shader_(shader) {}

  const Type *type();
  /// The index of a member that is given by name or by number.
  uint32_t member(const Type *structure);
  /// The name that a declaration gives: its symbol's, unless `named "..."` comes next.
  std::string_view declaredName(const Symbol &symbol);

  /// Each of these starts after its keyword.
  void declareStruct();
  void declareConstant();
  /// A global where the function is null.
  void declareVariable(Function *function, SymbolTable<Variable> &scope);

  /// Where a node was written, for the verifier's complaints.
  void record(const void *node, Position at) { positions_.push({node, at}); }
  std::optional<Position> positionOf(const void *node) const;

  /// It lasts until the shader is read.
  Arena &scratch;
  SymbolTable<Variable> globals{"variable", scratch};
  SymbolTable<Function> functions{"function", scratch};

private:
  struct SharedConstant {
    const Constant *value;
    const Type *type;
  };

  struct Written {
    const void *node;
    Position at;
  };

  const Type *baseType();
  const Type *numeric(NumericType named, Position at);
  const Type *keywordType(TypeKind kind);
  template <class Info> const Type *scalarAnd(Info &info);
  const Type *withDimensions(const Type *element);
  const Constant *constant(const Type *type);
  const Constant *constantWithoutElements(const Type *type);

  Scanner &in_;
  Shader &shader_;
  SymbolTable<const Type> structs_{"type", scratch};
  /// Tagged with the struct. kNone for a name that several members have.
  NameTable<uint32_t> members_{scratch};
  NameTable<SharedConstant> constants_{scratch};
  ArenaVector<Written> positions_{scratch};
};

} // namespace spirnir::text
