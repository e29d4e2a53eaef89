// The module's global variables. One becomes an IR variable when the entry point lists or uses it,
// so each entry point sees only its own.
#pragma once

#include "translate/interface/Interface.h"

namespace spirnir::translator {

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
  Part declareWhole(const VariableDecl &decl, Mode mode);
  const Type *typeOf(const VariableDecl &decl, Mode mode);
  const Type *pushConstantsOf(const VariableDecl &decl);
  void bind(const VariableDecl &decl, Variable &variable);
  void bindForOpenGl(const VariableDecl &decl, Variable &variable);

  Context &ctx_;
  Interface interface_;
  ArenaVector<uint32_t> initialized_;
  ArenaVector<uint32_t> payloads_;
  bool hasPushConstants_ = false;
};

} // namespace spirnir::translator
