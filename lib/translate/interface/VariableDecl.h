// A variable as the module declares it, and the steps that make any kind an IR variable.
#pragma once

#include "translate/declare/Decorations.h"
#include "translate/declare/Types.h"
#include "translate/values/Part.h"

namespace spirnir::translator {

/// An OpVariable or OpUntypedVariableKHR, with its decorations.
struct VariableDecl : Qualifiers {
  VariableDecl(Context &ctx, Instruction inst);

  Instruction inst;
  uint32_t id;
  spv::StorageClass storage;
  const SpvType *pointer;
  const SpvType *pointee; ///< Null for an untyped variable with no data type.
  uint32_t initializer;   ///< An ID, or 0.
  uint32_t set = kNone;
  uint32_t binding = kNone;
  uint32_t inputAttachmentIndex = kNone;
};

/// The value of a declaration's initializer.
Part initializerOf(Context &ctx, const VariableDecl &decl);
/// Gives a variable its initializer; false if that is no IR constant, and has to be stored
/// instead.
bool initialize(Context &ctx, Variable &variable, Part initializer, const SpvType &type);
/// Checks the finished variable against the IR's rules.
VariableNode *makeNode(Context &ctx, const VariableDecl &decl, Variable *variable);

} // namespace spirnir::translator
