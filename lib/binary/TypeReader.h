// Reads references to types and constants, and the definitions that come with them. It refuses
// whatever IR text has no way to say.
#pragma once

#include "binary/Format.h"
#include "binary/Input.h"
#include "support/Scratch.h"

namespace spirnir::binary {

class TypeReader {
public:
  TypeReader(Input &in, Shader &shader, Detail detail, Arena &scratch)
      : in_(in), shader_(shader), detail_(detail), scratch_(scratch), types_(scratch),
        constants_(scratch) {}

  const Type *type() { return present(optionalType()); }
  const Type *optionalType();
  const Constant *optionalConstant();
  /// Empty, if names were left out.
  std::string_view name() { return detail_ == Detail::NamesAndPositions ? in_.text() : ""; }

private:
  template <class Node> const Node *present(const Node *node) const {
    in_.require(node, "a type or a constant is missing");
    return node;
  }
  const Type *typeAt(uint64_t reference) const;
  const Constant *constantAt(uint64_t reference) const;
  /// Of a definition, which comes after its parts.
  const Type *part() { return present(typeAt(in_.number())); }
  const Type *part(TypeKind kind);

  const Type *defineType();
  const Type *defineMatrix();
  const Type *defineStruct();
  const Type *defineTensor(TypeKind kind);
  const Constant *defineConstant();

  Input &in_;
  Shader &shader_;
  Detail detail_;
  Arena &scratch_;
  ArenaVector<const Type *> types_;
  ArenaVector<const Constant *> constants_;
};

} // namespace spirnir::binary
