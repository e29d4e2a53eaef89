#include "translate/memory/QualifierFlow.h"
#include "ir/OpTraits.h"
#include "translate/Context.h"

#include <algorithm>
#include <array>

namespace spirnir::translator {

namespace {

/// What is known of a pointer. It changes only a few times: duties come, and promises go.
struct Known {
  bool reached = false;
  bool travelled = false; ///< There is a cast on its way.
  Flags<Access> access;

  /// Whether it changed.
  bool meet(Known other) {
    if (reached)
      other = {true, travelled || other.travelled,
               (access & other.access) | ((access | other.access) & kDuties)};
    bool changed = !reached || other.travelled != travelled || other.access != access;
    *this = other;
    return changed;
  }
};

bool mayBePointer(const Instr *instr) {
  return instr->bitSize() == kPointerBits && instr->numComponents() == 1;
}

bool isIntrinsic(const Instr *instr, Intrinsic op) {
  const auto *intrinsic = dyn_cast<IntrinsicInstr>(instr);
  return intrinsic && intrinsic->op() == op;
}

/// Whether the user's result leads where this source does.
bool passesOn(const Instr *user, unsigned position) {
  if (isa<PhiInstr>(user) || has(user, AluTrait::Copy | AluTrait::Select))
    return mayBePointer(user);
  return position == 0 && (isa<DerefInstr>(user) || has(user, IntrinsicTrait::Derives));
}

class Solver {
public:
  Solver(Shader &shader, Arena &scratch)
      : shader_(shader), tables_(scratch.filled<Table>(shader.numFunctions())), work_(scratch),
        stored_(scratch.filled<Stored>(std::size(EnumNames<Mode>::all), Stored(scratch))) {
    for (Function *function : shader.functions())
      tables_[function->index()] = {scratch.filled<Facts>(function->numInstrIndices()),
                                    scratch.filled<Instr *>(function->params().size())};
  }

  void addDuties(Function &function, Instr *pointer, Flags<Access> duties) {
    facts({&function, pointer}).own |= duties;
  }

  void run() {
    forEachInstr([&](Place place) { start(place); });
    while (!work_.empty())
      spread(work_.pop());
    forEachInstr([&](Place place) { qualify(place); });
  }

private:
  struct Place {
    Function *function;
    Instr *instr;
  };
  struct Facts {
    Known known;
    Flags<Access> own;
  };
  struct Table {
    std::span<Facts> facts;
    std::span<Instr *> params;
  };
  /// All the pointers of one mode that are in memory are taken as one, which promises nothing.
  struct Stored {
    explicit Stored(Arena &scratch) : loads(scratch) {}
    ArenaVector<Place> loads;
    Known known{.reached = true};
  };

  Facts &facts(Place place) { return tables_[place.function->index()].facts[place.instr->index()]; }

  template <class Visit> void forEachInstr(Visit visit) {
    for (Function *function : shader_.functions())
      for (Block *block : function->blocks())
        for (Instr *instr : block->instrs())
          visit(Place{function, instr});
  }

  /// For a load or a store of a pointer; else null.
  Stored *storedBy(const Instr *access) {
    const Type *type = cast<DerefInstr>(access->src(0))->type();
    return type->is(TypeKind::Pointer) ? &stored_[static_cast<size_t>(type->mode())] : nullptr;
  }

  void start(Place place) {
    Instr *instr = place.instr;
    // A null or an undefined pointer is never followed.
    if (!mayBePointer(instr) || isa<LoadConstInstr>(instr) || isa<UndefInstr>(instr))
      return;
    if (isIntrinsic(instr, Intrinsic::load_param)) {
      tables_[place.function->index()].params[cast<IntrinsicInstr>(instr)->attr(Attr::ParamIndex)] =
          instr;
    } else if (instr->numSrcs() == 0 || !passesOn(instr, 0)) {
      auto *deref = dyn_cast<DerefInstr>(instr);
      if (Stored *stored = isIntrinsic(instr, Intrinsic::load_deref) ? storedBy(instr) : nullptr)
        stored->loads.push(place);
      reach(place,
            {.reached = true, .access = deref ? deref->variable()->access() : Flags<Access>()});
    }
  }

  void reach(Place place, Known incoming) {
    Facts &target = facts(place);
    incoming.access |= target.own;
    if (auto *deref = dyn_cast<DerefInstr>(place.instr)) {
      incoming.travelled |= deref->derefKind() == DerefKind::Cast;
      if (deref->derefKind() == DerefKind::Struct)
        incoming.access |= deref->parent()->type()->members()[deref->member()].access;
      if (deref->flags().has(InstrFlag::NonUniform))
        incoming.access |= Access::NonUniform;
    }
    if (target.known.meet(incoming))
      work_.push(place);
  }

  void spread(Place place) {
    Known known = facts(place).known;
    for (const Use *use : place.instr->uses()) {
      Instr *user = use->user();
      if (!user)
        continue;
      if (passesOn(user, use->position())) {
        reach({place.function, user}, known);
      } else if (auto *call = dyn_cast<CallInstr>(user)) {
        std::span<Instr *> params = tables_[call->callee()->index()].params;
        if (Instr *param = params.last(call->numSrcs())[use->position()])
          reach({call->callee(), param}, known);
      } else if (use->position() == 1 && isIntrinsic(user, Intrinsic::store_deref)) {
        if (Stored *stored = storedBy(user); stored && stored->known.meet(known))
          for (Place load : stored->loads)
            reach(load, stored->known);
      }
    }
  }

  void qualify(Place place) {
    auto *intrinsic = dyn_cast<IntrinsicInstr>(place.instr);
    bool takesFlag = isa<TexInstr>(place.instr) || isa<DerefInstr>(place.instr);
    if (!intrinsic && !takesFlag)
      return;
    for (const Use &use : place.instr->srcs()) {
      Known known = facts({place.function, use.value()}).known;
      if (!known.travelled && !(takesFlag && use.position() == 0))
        continue;
      if (takesFlag && known.access.has(Access::NonUniform))
        place.instr->setFlags(place.instr->flags() | InstrFlag::NonUniform);
      if (!intrinsic || info(intrinsic->op()).srcs[use.position()].kind != Operand::Kind::Deref)
        continue;
      Attr attr = use.position() == 1 && intrinsic->hasAttr(Attr::SrcAccess) ? Attr::SrcAccess
                                                                             : Attr::Access;
      Flags<Access> access = intrinsic->flagsAttr<Access>(attr) | known.access;
      if (access.has(Access::Aliased))
        access = access.without(Access::Restrict);
      intrinsic->setAttr(attr, access.bits());
    }
  }

  Shader &shader_;
  std::span<Table> tables_;
  ArenaVector<Place> work_;
  std::span<Stored> stored_;
};

} // namespace

void QualifierFlow::solve(Context &ctx) const {
  using enum spv::Decoration;
  auto mayHave = [&](spv::Decoration kind) { return ctx.module.mayHave(kind); };
  // A local variable keeps no qualifier but Volatile.
  if (!mayHave(Volatile) &&
      (castModes_.without(Mode::FunctionTemp).empty() ||
       std::ranges::none_of(
           std::array{Coherent, Aliased, NonUniform, Restrict, NonWritable, NonReadable}, mayHave)))
    return;
  Solver solver(ctx.shader, ctx.scratch);
  for (const Decorated &pointer : decorated_)
    solver.addDuties(*pointer.function, pointer.pointer, pointer.duties);
  solver.run();
}

} // namespace spirnir::translator
