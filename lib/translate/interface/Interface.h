#pragma once

#include "translate/interface/VariableDecl.h"

namespace spirnir::translator {

/// The inputs and outputs of the entry point: splits blocks, and checks built-ins and locations.
class Interface {
public:
  explicit Interface(Context &ctx);
  Part declare(const VariableDecl &decl);
  /// Once every variable is known.
  void finish();

private:
  struct Declared {
    VariableNode *node;
    uint32_t id;
  };
  Part splitBlock(const VariableDecl &decl, const SpvType &block, bool arrayed);
  [[gnu::noinline]] Part declareSingle(const VariableDecl &decl);
  [[gnu::noinline]] Part declareStruct(const VariableDecl &decl, const SpvType &inner);
  Part declareWhole(const VariableDecl &decl, const Qualifiers &qualifiers);
  VariableNode *add(const VariableDecl &decl, const Qualifiers &qualifiers, const Type *type,
                    std::string_view name);
  [[gnu::noinline]] void initializeOutput(const VariableDecl &decl, Variable &variable, Part value,
                                          const SpvType &type);
  void initializeMember(const VariableDecl &decl, Variable &variable, const SpvType &block,
                        uint32_t index);
  [[gnu::cold, gnu::noinline]] VariableNode *setAside(const VariableDecl &decl, BuiltIn builtIn);
  [[gnu::noinline]] Mode adaptBuiltIn(const VariableDecl &decl, InterfaceInfo &io);
  [[gnu::noinline]] VariableNode *findDuplicate(const VariableDecl &decl, BuiltIn builtIn,
                                                Mode mode, const Type *type);
  void checkRules(const Declared &declared);
  void takeLocations(const Declared &declared);
  void checkOverlap();
  [[gnu::cold, gnu::noinline]] std::string describe(const Declared &declared) const;

  Context &ctx_;
  ArenaVector<Declared> builtIns_;
  ArenaVector<Declared> located_;
  /// Of inputs and of outputs. Usually the locations are low and none is taken twice, which a bit
  /// for each shows.
  uint64_t takenLocations_[2] = {};
  bool mayOverlap_ = false;
};

} // namespace spirnir::translator
