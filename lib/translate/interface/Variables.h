// The module's global variables. One becomes an IR variable when the entry point lists or uses it,
// so each entry point sees only its own.
#pragma once

#include "translate/declare/Types.h"
#include "translate/values/Part.h"

namespace spirnir::translator {

/// The decorations that variables and members have in common.
struct Qualifiers {
  InterfaceInfo io;
  Flags<Access> access;
  bool relaxedPrecision = false;

  /// False if the decoration is of another kind.
  bool read(const Decoration &decoration);
};

/// Fails unless the decoration is one that cannot change what its target means.
void requireHarmless(const Decoration &decoration);

/// An OpVariable or OpUntypedVariableKHR, with its decorations.
struct VariableDecl : Qualifiers {
  [[gnu::noinline]] VariableDecl(Context &ctx, Instruction inst);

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

/// The inputs and outputs of the entry point: splits blocks, and checks built-ins and locations.
class Interface {
public:
  explicit Interface(Context &ctx);
  Part declare(const VariableDecl &decl);
  /// Once every variable is known.
  void finish() {
    if (mayOverlap_)
      checkOverlap();
  }

private:
  struct Declared {
    VariableNode *node;
    uint32_t id;
  };
  Part splitBlock(const VariableDecl &decl, const SpvType &block, bool arrayed);
  [[gnu::noinline]] Part declareStruct(const VariableDecl &decl, const SpvType &inner);
  Part declareWhole(const VariableDecl &decl, const Qualifiers &qualifiers);
  VariableNode *add(const VariableDecl &decl, const Qualifiers &qualifiers, const Type *type,
                    std::string_view name);
  void initializeOutput(const VariableDecl &decl, Variable &variable, Part value,
                        const SpvType &type);
  void initializeMember(const VariableDecl &decl, Variable &variable, const SpvType &block,
                        uint32_t index);
  VariableNode *setAside(const VariableDecl &decl, BuiltIn builtIn);
  Mode adaptBuiltIn(const VariableDecl &decl, InterfaceInfo &io);
  VariableNode *findDuplicate(const VariableDecl &decl, BuiltIn builtIn, Mode mode,
                              const Type *type);
  void checkRules(const Declared &declared);
  void takeLocations(const Declared &declared);
  void checkOverlap();
  std::string describe(const Declared &declared) const;

  Context &ctx_;
  ArenaVector<Declared> builtIns_;
  ArenaVector<Declared> located_;
  /// Of inputs and of outputs. Usually the locations are low and none is taken twice, which a bit
  /// for each shows.
  uint64_t takenLocations_[2] = {};
  bool mayOverlap_ = false;
};

class Variables {
public:
  explicit Variables(Context &ctx);

  /// Notes a global variable as the declarations go by.
  void note(Instruction inst);
  /// Defines the ID as a global variable, unless it is defined already. `listed` says that it is in
  /// the entry point's interface.
  void declareGlobal(uint32_t id, bool listed);
  void declareLocal(Instruction inst);
  /// Stores the initializers that are no IR constants, at the cursor.
  void storeLateInitializers();
  bool hasLateInitializers() const { return !initialized_.empty(); }
  /// The outgoing payload or callable data that SPV_NV_ray_tracing names by its Location.
  uint32_t findByLocation(spv::StorageClass storage, uint32_t location) const;
  void finish() { interface_.finish(); }

private:
  Part declareWhole(const VariableDecl &decl);
  const Type *typeOf(const VariableDecl &decl, Mode mode);
  void bind(const VariableDecl &decl, Variable &variable);

  Context &ctx_;
  Interface interface_;
  ArenaVector<uint32_t> initialized_;
  ArenaVector<uint32_t> payloads_;
  bool hasPushConstants_ = false;
};

/// The value of a declaration's initializer.
Part initializerOf(Context &ctx, const VariableDecl &decl);
/// Gives a variable its initializer; false if that is no IR constant, and has to be stored
/// instead.
bool initialize(Context &ctx, Variable &variable, Part initializer, const SpvType &type);
/// Checks the finished variable against the IR's rules.
VariableNode *makeNode(Context &ctx, const VariableDecl &decl, Variable *variable);

} // namespace spirnir::translator
