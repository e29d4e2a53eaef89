// Writes references to types and constants. Each is defined where it is first used, after its
// parts. Two that come out as the same bytes are one, so without names the result depends neither
// on which parts a shader shares nor on how its structs were named.
#pragma once

#include "binary/Format.h"
#include "binary/Output.h"

#include <llvm/ADT/DenseMap.h>

namespace spirnir::binary {

class TypeWriter {
public:
  TypeWriter(Output &out, Detail detail) : out_(out), detail_(detail) {}

  /// Either may be null.
  void write(const Type *type);
  void write(const Constant *constant);
  /// Nothing, if names are left out.
  void name(std::string_view text) {
    if (detail_ == Detail::NamesAndPositions)
      out_.text(text);
  }

private:
  struct Definitions {
    struct Written {
      uint32_t start, size, reference;
    };
    explicit Definitions(uint32_t firstReference) : nextReference(firstReference) {}

    uint32_t nextReference;
    llvm::SmallDenseMap<const void *, uint32_t, 32> references;
    llvm::SmallDenseMap<uint64_t, Written, 32> byHash;
  };

  /// kDefinitionFollows for one that is not defined yet.
  uint32_t referenceTo(const Type *type) const;
  uint32_t referenceTo(const Constant *constant) const;
  static bool keepsIdentity(const Type * /*type*/) { return false; }
  /// IR text shows which aggregates are shared, so with the names goes that too.
  bool keepsIdentity(const Constant *constant) const {
    return detail_ == Detail::NamesAndPositions && !constant->isValue() && !constant->isZero();
  }
  template <class Node> void write(const Node *root, Definitions &definitions);
  void define(const Type *type);
  void define(const Constant *constant);

  Output &out_;
  Detail detail_;
  Definitions types_{kFirstReference + kNumBasicTypes}, constants_{kFirstReference};
};

} // namespace spirnir::binary
