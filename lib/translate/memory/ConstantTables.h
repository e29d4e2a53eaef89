// To index a constant array, glslang stores all of it in a new local variable, at every look-up. A
// store for each element would make the IR grow as the look-ups times the length. So from its
// second use on, a large constant is held once, in a private variable, and copied as a whole; and a
// local that is written in no other way is replaced by that variable.
#pragma once

#include "support/SparseArray.h"
#include "translate/declare/Types.h"
#include "translate/values/Part.h"

namespace spirnir::translator {

/// Null unless every leaf is known at translation.
const Constant *toConstant(Context &ctx, Part value, const SpvType &type);

class ConstantTables {
public:
  explicit ConstantTables(Context &ctx);

  /// Copies the value with this ID to a local variable; false if it is for the caller to store.
  bool copy(DerefInstr *to, uint32_t id);
  bool hasCopies() const { return !copies_.empty(); }
  /// Once every function is translated.
  void finish();

private:
  struct Table {
    VariableNode *node;
    bool wasUsed;
  };
  bool isOnlyRead(DerefInstr *local, const Instr *copy, ArenaVector<DerefInstr *> &chain) const;

  Context &ctx_;
  SparseArray<Table> tables_;
  ArenaVector<IntrinsicInstr *> copies_;
};

} // namespace spirnir::translator
