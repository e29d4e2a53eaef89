// Rebuilds the interface between two stages from the words that are read. Words that always hold
// the same value become one. The rest are sorted by how they reach the next stage, since a location
// has one type and one interpolation, and each kind fills as few locations as it can. Both stages
// then get one new variable for each location.
//
// A variable that cannot be taken apart stays where it is, and so does whatever overlaps it.
#include "analysis/Components.h"
#include "passes/link/InterfaceSide.h"
#include "passes/lower/Rewrite.h"
#include "support/Failure.h"

#include <llvm/ADT/DenseMap.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <set>
#include <tuple>

namespace spirnir {
namespace {

/// What the words of one location have in common.
struct Transport {
  uint32_t flags = 0; ///< Of IoFlag.
  Interpolation interpolation = Interpolation::Smooth;
  unsigned bitSize = 32;
  /// Empty where the bits only pass through, so that any 32-bit type can carry them.
  std::optional<ScalarKind> kind;

  auto operator<=>(const Transport &) const = default;

  static Transport of(const Varying &leaf, Stage consumer) {
    const InterfaceInfo &io = leaf.io;
    Flags<IoFlag> flags = io.flags & (IoFlag::Patch | IoFlag::PerPrimitive | IoFlag::PerVertex);
    Transport transport{
        flags.bits(), Interpolation::Smooth, std::min(leaf.type->bitSize(), 32U), {}};
    if (transport.bitSize < 32)
      transport.kind = leaf.type->scalarKind();
    if (consumer != Stage::Fragment || flags.has(IoFlag::PerVertex))
      return transport;
    bool interpolated = io.interpolation != Interpolation::Flat && flags.empty() &&
                        leaf.type->scalarKind() >= ScalarKind::Float && leaf.type->bitSize() < 64;
    transport.interpolation = interpolated ? io.interpolation : Interpolation::Flat;
    if (interpolated) {
      transport.flags = (io.flags & IoFlag::Centroid).bits();
      transport.kind = leaf.type->scalarKind();
    }
    return transport;
  }
};

/// A location of the new interface.
struct PackedSlot {
  Transport transport;
  uint32_t location = 0;
  unsigned size = 0;
  ScalarKind kind = ScalarKind::Uint;
  bool relaxed = true, invariant = false;
  const Variable *namesake = nullptr;    ///< The one variable that all its words come from, if any.
  std::array<Variable *, 2> variables{}; ///< The output and the input, once they are needed.
};

struct WordPlan {
  /// One store: its stretch of straight code, the value, the component and half, and the vertex.
  using Store = std::tuple<uint32_t, uint32_t, uint32_t, uint32_t>;

  std::array<const InterfaceSide::Entry *, 2> owners{}; ///< The output and the input.
  std::vector<Store> stores;
  const VaryingAccess *reader = nullptr; ///< The consumer's, if it has one.
  bool relaxed = true, invariant = false;
  bool isReadBack = false;
  const WordPlan *original = nullptr; ///< An earlier word that always holds the same.
  uint32_t slot = kNone, component = 0;
};

class Packer {
public:
  Packer(Shader &producer, Shader &consumer)
      : sides_{InterfaceSide(producer, Mode::ShaderOut), InterfaceSide(consumer, Mode::ShaderIn)} {}

  bool run() {
    if (!claimWords())
      return false;
    pinVariables();
    numberStretches();
    forEachMovable([&](size_t side, const InterfaceSide::Entry &entry) {
      for (const VaryingAccess &access : entry.accesses)
        noteAccess(side, access);
    });
    if (!plan())
      return false;
    forEachMovable([&](size_t side, const InterfaceSide::Entry &entry) {
      for (const VaryingAccess &access : entry.accesses) {
        Builder builder(*access.function);
        builder.setCursorBefore(access.instr);
        access.isStore() ? rewriteStore(builder, access) : rewriteLoad(builder, side, access);
      }
    });
    forEachMovable(
        [&](size_t side, const InterfaceSide::Entry &entry) { sides_[side].remove(entry); });
    return checkGrowth(sides_[0].shader, true) && checkGrowth(sides_[1].shader, true);
  }

private:
  template <class Visit> void forEachMovable(Visit visit) {
    for (size_t side = 0; side < 2; ++side)
      for (const InterfaceSide::Entry &entry : sides_[side].entries)
        if (!pinned_.contains(&entry))
          visit(side, entry);
  }

  /// False if two variables of one stage overlap, as only IR text can have it.
  bool claimWords() {
    for (size_t side = 0; side < 2; ++side)
      for (const InterfaceSide::Entry &entry : sides_[side].entries)
        for (VaryingWord word : entry.words)
          if (std::exchange(words_[word].owners[side], &entry))
            return false;
    return true;
  }

  /// Transform feedback names a place, and the use of a `sample` input asks for sample shading.
  static bool mustStay(const InterfaceInfo &io, Mode mode) {
    return io.xfbOffset != kNone || io.stream != 0 ||
           (mode == Mode::ShaderIn && io.flags.has(IoFlag::Sample));
  }

  void pinVariables() {
    std::vector<const InterfaceSide::Entry *> work;
    auto pin = [&](const InterfaceSide::Entry *entry) {
      if (entry && pinned_.insert(entry).second)
        work.push_back(entry);
    };
    for (const InterfaceSide &side : sides_)
      for (const InterfaceSide::Entry &entry : side.entries) {
        Mode mode = entry.variable->mode();
        auto stays = [&](const VaryingAccess &access) {
          return mustStay(access.leaf.io, mode) || access.leaf.type->bitSize() < 16;
        };
        if (!entry.isKnown || mustStay(entry.variable->io(), mode) ||
            std::ranges::any_of(entry.accesses, stays))
          pin(&entry);
      }
    while (!work.empty()) {
      const InterfaceSide::Entry *entry = work.back();
      work.pop_back();
      for (VaryingWord word : entry->words) {
        pinnedSlots_.insert(word.slot());
        for (const InterfaceSide::Entry *owner : words_[word].owners)
          pin(owner);
      }
    }
  }

  /// Within a stretch nothing can look at the outputs, so the order of stores there is no matter.
  void numberStretches() {
    uint32_t stretch = 0;
    for (const Function *function : sides_[0].shader.functions())
      for (const Block *block : function->blocks()) {
        ++stretch;
        for (const Instr *instr : block->instrs()) {
          const auto *intrinsic = dyn_cast<IntrinsicInstr>(instr);
          if (intrinsic && intrinsic->op() == Intrinsic::store_deref)
            stretches_.try_emplace(instr, stretch);
          else if (isa<CallInstr>(instr) || (intrinsic && !info(intrinsic->op()).canEliminate))
            ++stretch;
        }
      }
  }

  /// Calls `visit(word, component, half)`.
  template <class Visit> void forEachWord(const VaryingAccess &access, Visit visit) {
    for (unsigned i = 0; access.mask >> i; ++i)
      for (unsigned half = 0; (access.mask >> i & 1) && half < VaryingWord::wordsEach(access.leaf);
           ++half)
        visit(words_[VaryingWord::of(access.leaf, i) + half], i, half);
  }

  void noteAccess(size_t side, const VaryingAccess &access) {
    forEachWord(access, [&](WordPlan &word, unsigned component, unsigned half) {
      if (!access.isStore()) {
        word.reader = &access;
        word.relaxed &= access.relaxed;
        word.isReadBack |= side == 0;
        return;
      }
      AluSrc value = access.stored(component);
      word.invariant |= access.leaf.io.flags.has(IoFlag::Invariant);
      word.stores.emplace_back(stretches_.lookup(access.instr), value.value->index(),
                               value.swizzle[0] * 2 + half,
                               access.vertex ? access.vertex->arrayIndex()->index() : kNone);
    });
  }

  /// Returns whether the new interface is any smaller than the old.
  bool plan() {
    std::map<std::pair<Transport, std::vector<WordPlan::Store>>, WordPlan *> contents;
    std::map<Transport, std::vector<std::pair<VaryingWord, WordPlan *>>> byTransport;
    std::set<VaryingWord> oldSlots = pinnedSlots_;
    bool dropsWords = false;
    for (auto &[position, word] : words_) {
      if (pinned_.contains(word.owners[0]) || pinned_.contains(word.owners[1]))
        continue;
      oldSlots.insert(position.slot());
      if (!word.reader || word.stores.empty()) {
        dropsWords = true;
        continue;
      }
      Transport transport = Transport::of(word.reader->leaf, sides_[1].shader.stage());
      // The producer could read one between the stores of the two.
      WordPlan *first = word.isReadBack
                            ? &word
                            : contents.try_emplace({transport, word.stores}, &word).first->second;
      if (first == &word) {
        byTransport[transport].emplace_back(position, &word);
        continue;
      }
      word.original = first;
      first->relaxed &= word.relaxed;
      first->invariant |= word.invariant;
      dropsWords = true;
    }
    for (auto &[transport, words] : byTransport)
      fillSlots(transport, words);
    size_t count = slots_.size() + pinnedSlots_.size();
    return count < oldSlots.size() || (count == oldSlots.size() && dropsWords);
  }

  /// Whole locations come first and then pairs, which keeps most vectors in one piece. Relaxed
  /// words come last, since a location is relaxed only if all of it is.
  void fillSlots(const Transport &transport,
                 std::vector<std::pair<VaryingWord, WordPlan *>> &words) {
    std::map<VaryingWord, unsigned> sizes;
    for (auto [position, word] : words)
      ++sizes[position.slot()];
    std::ranges::stable_sort(words, {}, [&](const auto &entry) {
      constexpr unsigned kRankOfSize[] = {0, 3, 1, 2, 0};
      return std::pair(entry.second->relaxed, kRankOfSize[sizes[entry.first.slot()]]);
    });
    for (size_t i = 0; i < words.size(); ++i) {
      WordPlan &word = *words[i].second;
      const Type *type = word.reader->leaf.type;
      ScalarKind kind = type->bitSize() == 64 ? ScalarKind::Uint : type->scalarKind();
      if (i % 4 == 0)
        slots_.push_back(
            {transport, freeLocation(), 0, kind, true, false, word.owners[0]->variable});
      PackedSlot &slot = slots_.back();
      word.slot = static_cast<uint32_t>(slots_.size() - 1);
      word.component = slot.size++;
      slot.kind = slot.kind == kind ? kind : ScalarKind::Uint;
      slot.relaxed &= word.relaxed;
      slot.invariant |= word.invariant;
      slot.namesake = slot.namesake == word.owners[0]->variable ? slot.namesake : nullptr;
    }
  }

  /// Vulkan gives patch variables no locations of their own.
  uint32_t freeLocation() {
    while (pinnedSlots_.contains({false, uint64_t{nextLocation_} * 4}) ||
           pinnedSlots_.contains({true, uint64_t{nextLocation_} * 4}))
      ++nextLocation_;
    return nextLocation_++;
  }

  /// The longest array of vertices or primitives among the variables of the same rate.
  uint32_t countVertices(size_t side, Flags<IoFlag> flags) {
    auto [entry, isNew] = vertexCounts_.try_emplace({side, flags.has(IoFlag::PerPrimitive)}, 1);
    for (size_t i = 0; isNew && i < sides_[side].entries.size(); ++i)
      if (const Variable *old = sides_[side].entries[i].variable;
          old->isArrayed(sides_[side].shader.stage()) &&
          old->io().flags.has(IoFlag::PerPrimitive) == flags.has(IoFlag::PerPrimitive))
        entry->second = std::max(entry->second, old->type()->length());
    return entry->second;
  }

  Variable *declare(size_t side, const PackedSlot &slot) {
    Shader &shader = sides_[side].shader;
    Mode mode = side == 0 ? Mode::ShaderOut : Mode::ShaderIn;
    InterfaceInfo io;
    io.location = slot.location;
    io.flags = Flags<IoFlag>::fromBits(slot.transport.flags);
    io.interpolation = slot.transport.interpolation;
    if (side == 0) {
      io.flags = io.flags.without(IoFlag::PerVertex);
      io.flags |= slot.invariant ? Flags(IoFlag::Invariant) : Flags<IoFlag>();
      if (io.interpolation == Interpolation::Explicit)
        io.interpolation = Interpolation::Smooth;
    }
    const Type *type = Type::get(slot.kind, slot.transport.bitSize, slot.size);
    if (Variable::isArrayed(shader.stage(), mode, io.flags))
      type = shader.types().array(type, countVertices(side, io.flags));
    Variable *variable = shader.createVariable(
        mode, type, slot.namesake ? concat(slot.namesake->name()) : concat("packed", io.location));
    variable->io() = io;
    variable->setRelaxedPrecision(slot.relaxed);
    return variable;
  }

  DerefInstr *derefOf(Builder &builder, size_t side, PackedSlot &slot,
                      const VaryingAccess &access) {
    if (!slot.variables[side])
      slot.variables[side] = declare(side, slot);
    DerefInstr *deref = builder.derefVar(slot.variables[side]);
    return access.vertex ? builder.derefArray(deref, access.vertex->arrayIndex()) : deref;
  }

  void rewriteStore(Builder &builder, const VaryingAccess &store) {
    struct Parts {
      std::array<AluSrc, 4> values;
      uint32_t mask = 0;
    };
    std::map<uint32_t, Parts> bySlot;
    forEachWord(store, [&](const WordPlan &word, unsigned component, unsigned half) {
      if (word.slot == kNone)
        return;
      AluSrc value = store.stored(component);
      Parts &parts = bySlot[word.slot];
      parts.values[word.component] =
          value.value->bitSize() == 64 ? channel(builder.unpack_64_2x32(value), half) : value;
      parts.mask |= 1U << word.component;
    });
    for (auto &[index, parts] : bySlot) {
      PackedSlot &slot = slots_[index];
      for (AluSrc &value : parts.values)
        value = value.value ? value : parts.values[std::countr_zero(parts.mask)];
      Instr *value = builder.vec({parts.values.data(), slot.size});
      builder.store(derefOf(builder, 0, slot, store), value, parts.mask, store.instr->access(), 0,
                    store.instr->attr<Scope>(Attr::MemoryScope));
    }
    store.instr->erase();
  }

  Instr *loadSlot(Builder &builder, size_t side, PackedSlot &slot, const VaryingAccess &load) {
    DerefInstr *deref = derefOf(builder, side, slot, load);
    if (load.instr->op() != Intrinsic::load_deref &&
        slot.transport.interpolation == Interpolation::Flat)
      return builder.load(deref);
    Instr *value = cloneIntrinsic(builder, load.instr, slot.transport.bitSize, slot.size);
    value->use(0).set(deref);
    return value;
  }

  /// Other invocations may be writing the other components of an output.
  Instr *readBack(Builder &builder, const WordPlan &word, const VaryingAccess &load) {
    DerefInstr *whole = derefOf(builder, 0, slots_[word.slot], load);
    DerefInstr *component = builder.derefArray(whole, builder.immInt(word.component));
    return builder.load(component, load.instr->access(), 0,
                        load.instr->attr<Scope>(Attr::MemoryScope));
  }

  void rewriteLoad(Builder &builder, size_t side, const VaryingAccess &load) {
    AluSrc components[4];
    std::map<uint32_t, Instr *> loaded;
    forEachWord(load, [&](const WordPlan &own, unsigned component, unsigned half) {
      const WordPlan &word = own.original ? *own.original : own;
      AluSrc value;
      if (word.slot == kNone) {
        value = builder.immInt(0, std::min(load.instr->bitSize(), 32U));
      } else if (side == 0 && slots_[word.slot].size > 1) {
        value = readBack(builder, word, load);
      } else {
        Instr *&slot = loaded[word.slot];
        slot = slot ? slot : loadSlot(builder, side, slots_[word.slot], load);
        value = channel(slot, word.component);
      }
      components[component] =
          half == 0 ? value : builder.pack_64_2x32(builder.vec2(components[component], value));
    });
    load.replace(builder, components);
  }

  std::array<InterfaceSide, 2> sides_; ///< The outputs and the inputs.
  std::map<VaryingWord, WordPlan> words_;
  std::set<const InterfaceSide::Entry *> pinned_;
  std::set<VaryingWord> pinnedSlots_;
  llvm::DenseMap<const Instr *, uint32_t> stretches_;
  std::vector<PackedSlot> slots_;
  std::map<std::pair<size_t, bool>, uint32_t> vertexCounts_;
  uint32_t nextLocation_ = 0;
};

} // namespace

bool packVaryings(Shader &producer, Shader &consumer) { return Packer(producer, consumer).run(); }

} // namespace spirnir
