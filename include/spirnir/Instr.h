// Instructions. One that has a result is itself the SSA value.
//
// In memory an instruction is the fields of Instr, then its sources, then whatever its class needs,
// so the classes below add no fields. Constness is shallow, as in MLIR: a const node cannot be
// changed, but its neighbours can.
#pragma once

#include "spirnir/Ops.h"
#include "spirnir/Storage.h"

namespace spirnir {

class Block;
class Function;
class If;
class Instr;
class Type;
class Variable;

/// Four, and the residency code of a sparse load. Only such a load has five.
inline constexpr unsigned kMaxComponents = 5;
/// A deref, like any pointer, is one component of this size.
inline constexpr unsigned kPointerBits = 64;

/// For each component that an ALU op reads, the component of the value that it comes from.
class Swizzle {
public:
  static constexpr unsigned kLanes = 4;

  /// The components in order.
  constexpr Swizzle() = default;
  /// Each is below 256.
  constexpr Swizzle(unsigned x, unsigned y, unsigned z, unsigned w)
      : bytes_(x | y << 8 | z << 16 | w << 24) {}
  static constexpr Swizzle splat(unsigned lane) { return Swizzle((lane & 0xff) * 0x01010101U); }

  constexpr unsigned operator[](unsigned component) const { return bytes_ >> 8 * component & 0xff; }
  constexpr void set(unsigned component, unsigned lane) {
    bytes_ = (bytes_ & ~(0xffU << 8 * component)) | (lane & 0xff) << 8 * component;
  }
  /// Whether the two agree in their first `count` components.
  constexpr bool matches(Swizzle other, unsigned count) const {
    return ((bytes_ ^ other.bytes_) & ~(UINT64_MAX << 8 * count)) == 0;
  }

private:
  constexpr explicit Swizzle(uint32_t bytes) : bytes_(bytes) {}
  uint32_t bytes_ = 0x03020100;
};

/// A source of an instruction or the condition of an if, linked into its value's list of uses.
class Use {
public:
  Use(const Use &) = delete;
  Use &operator=(const Use &) = delete;

  /// Null only for a phi source that is still to be set, or after the user was erased.
  Instr *value() const { return value_; }
  inline void set(Instr *value);
  Use *next() const { return next_; }

  bool isCondition() const { return position_ == kCondition; }
  /// Null for a condition.
  inline Instr *user() const;
  /// Null unless it is a condition.
  SPIRNIR_API If *userIf() const;
  /// Which source of user() this is.
  unsigned position() const { return position_; }

  /// Of an ALU source. Lanes beyond AluInstr::srcComponents() mean nothing.
  Swizzle swizzle() const { return swizzle_; }
  void setSwizzle(Swizzle swizzle) { swizzle_ = swizzle; }
  /// Of a texture source.
  TexSrc role() const { return role_; }

private:
  friend class Builder;
  friend class If;
  friend class PhiInstr;
  friend class Verifier;
  static constexpr uint16_t kCondition = UINT16_MAX;

  Use(unsigned position, Instr *value, Swizzle swizzle = {}, TexSrc role = {})
      : swizzle_(swizzle), position_(static_cast<uint16_t>(position)), role_(role) {
    link(value);
  }
  Use(unsigned position, Instr &value, Swizzle swizzle = {})
      : swizzle_(swizzle), position_(static_cast<uint16_t>(position)), role_() {
    link(value);
  }
  void link(Instr *value) {
    if (value)
      return link(*value);
    value_ = nullptr;
  }
  inline void link(Instr &value);

  Instr *value_;
  Use *next_;
  Use **linkToThis_;
  Swizzle swizzle_;
  uint16_t position_;
  TexSrc role_;
  [[maybe_unused]] uint8_t padding_ = 0; ///< Lets the last four fields be written as one word.
};

enum class InstrKind : uint8_t { Alu, Deref, Intrinsic, Tex, Call, LoadConst, Undef, Phi, Jump };

class Instr : public ListNode<Instr> {
public:
  static constexpr unsigned kMaxSrcs = UINT16_MAX;

  Instr(const Instr &) = delete;
  Instr &operator=(const Instr &) = delete;

  InstrKind kind() const { return static_cast<InstrKind>(kindAndComponents_ & 15); }
  /// Null once it is removed.
  Block *block() const { return block_; }
  /// Below Function::numInstrIndices(), for side tables.
  uint32_t index() const { return index_; }
  /// Where in the SPIR-V module it came from, in words; 0 if from nowhere.
  uint32_t wordOffset() const { return wordOffset_; }
  Flags<InstrFlag> flags() const { return flags_; }
  void setFlags(Flags<InstrFlag> flags) { flags_ = flags; }

  bool hasResult() const { return bitSize_ != 0; }
  /// 1 for booleans, else 8, 16, 32 or 64.
  unsigned bitSize() const { return bitSize_; }
  unsigned numComponents() const { return kindAndComponents_ >> 4; }

  unsigned numSrcs() const { return numSrcs_; }
  std::span<Use> srcs() const { return {firstSrc(), numSrcs_}; }
  Use &use(unsigned position) const {
    assert(position < numSrcs_ && "the instruction has no such source");
    return firstSrc()[position];
  }
  Instr *src(unsigned position) const { return use(position).value(); }

  /// In no particular order.
  auto uses() const { return NodeRange<Use, detail::next<Use>>(firstUse_); }
  Use *firstUse() const { return firstUse_; }
  bool hasUses() const { return firstUse_ != nullptr; }
  /// The other value has the same size and count, and does not itself use this one.
  void replaceAllUsesWith(Instr *other) const {
    assert(other != this && "a value cannot replace itself");
    while (firstUse_)
      firstUse_->set(other);
  }

  /// Takes it out of its block and drops its sources. Whatever still uses it must go too.
  SPIRNIR_API void erase();
  /// Moves it before an instruction of the block, or with null to the block's end.
  SPIRNIR_API void moveTo(Block *block, Instr *before = nullptr);

protected:
  friend class Builder;
  friend class Function;
  friend class Use;

  Instr(InstrKind kind, unsigned op, unsigned numSrcs, unsigned bitSize, unsigned numComponents)
      : op_(static_cast<uint16_t>(op)), numSrcs_(static_cast<uint16_t>(numSrcs)),
        kindAndComponents_(static_cast<uint8_t>(static_cast<unsigned>(kind) | numComponents << 4)),
        bitSize_(static_cast<uint8_t>(bitSize)) {}

  Use *firstSrc() const { return reinterpret_cast<Use *>(const_cast<Instr *>(this) + 1); }
  template <class T> T *payload() const { return reinterpret_cast<T *>(firstSrc() + numSrcs_); }

  Block *block_ = nullptr;
  Use *firstUse_ = nullptr;
  uint32_t index_ = 0;
  uint32_t wordOffset_ = 0;
  uint16_t op_;
  Flags<InstrFlag> flags_;
  uint16_t numSrcs_;
  uint8_t kindAndComponents_;
  uint8_t bitSize_;
};

template <InstrKind Kind> class InstrOfKind : public Instr {
public:
  static constexpr InstrKind kKind = Kind;
  static bool classof(const Instr *instr) { return instr->kind() == Kind; }

protected:
  friend class Builder;
  InstrOfKind(unsigned op, unsigned numSrcs, unsigned bitSize, unsigned numComponents)
      : Instr(Kind, op, numSrcs, bitSize, numComponents) {}
};

class AluInstr : public InstrOfKind<InstrKind::Alu> {
public:
  using InstrOfKind::InstrOfKind;
  AluOp op() const { return static_cast<AluOp>(op_); }
  /// How many components it reads from a source.
  unsigned srcComponents(unsigned position) const {
    unsigned fixed = info(op()).srcs[position].components;
    return fixed != Operand::kShared ? fixed : numComponents();
  }
};

/// A step on the way to a place in memory. Its parent is always a deref, except for a cast.
class DerefInstr : public InstrOfKind<InstrKind::Deref> {
public:
  using InstrOfKind::InstrOfKind;
  DerefKind derefKind() const { return static_cast<DerefKind>(op_ & 0xff); }
  Mode mode() const { return static_cast<Mode>(op_ >> 8); }
  void setMode(Mode mode) { op_ = packOp(derefKind(), mode); }
  const Type *type() const { return payload<Payload>()->type; }

  /// Null for a variable, and for a cast of something that is no deref.
  DerefInstr *parent() const { return numSrcs_ ? dyn_cast<DerefInstr>(src(0)) : nullptr; }
  /// Of a deref_var.
  Variable *variable() const { return payload<Payload>()->variable; }
  /// Of a deref_struct.
  uint32_t member() const { return payload<Payload>()->number; }
  /// Of a deref_array or deref_ptr_as_array: a signed integer of any size.
  Instr *arrayIndex() const { return src(1); }
  /// Of a deref_ptr_as_array, in bytes; 0 when the type's own size is the step.
  uint32_t stride() const { return payload<Payload>()->number; }
  /// Of a deref_cast, in bytes; 0 when unknown.
  uint32_t alignment() const { return payload<Payload>()->number; }

  /// The variable that the chain starts at, or null if there is a cast on the way.
  Variable *rootVariable() const {
    const DerefInstr *deref = this;
    for (; deref->derefKind() != DerefKind::Var; deref = cast<DerefInstr>(deref->src(0)))
      if (deref->derefKind() == DerefKind::Cast)
        return nullptr;
    return deref->variable();
  }

private:
  friend class Builder;
  /// A deref_array stores the type alone.
  struct Payload {
    const Type *type;
    union {
      Variable *variable;
      uint32_t number;
    };
  };
  static uint16_t packOp(DerefKind kind, Mode mode) {
    return static_cast<uint16_t>(static_cast<unsigned>(kind) | static_cast<unsigned>(mode) << 8);
  }
};

class IntrinsicInstr : public InstrOfKind<InstrKind::Intrinsic> {
public:
  using InstrOfKind::InstrOfKind;
  Intrinsic op() const { return static_cast<Intrinsic>(op_); }
  /// A source that the table declares as a deref.
  DerefInstr *deref(unsigned position = 0) const { return cast<DerefInstr>(src(position)); }

  /// In the order of the op's table entry.
  std::span<uint32_t> attrs() const { return {payload<uint32_t>(), info(op()).numAttrs}; }
  bool hasAttr(Attr attr) const { return find(attr) != nullptr; }
  /// As a number or an enumerator. Zero when the op has no such attribute.
  template <class T = uint32_t> T attr(Attr attr) const {
    const uint32_t *word = find(attr);
    return static_cast<T>(word ? *word : 0);
  }
  template <class E> Flags<E> flagsAttr(Attr which) const {
    return Flags<E>::fromBits(attr(which));
  }
  Flags<Access> access() const { return flagsAttr<Access>(Attr::Access); }
  /// Does nothing when the op has no such attribute.
  void setAttr(Attr attr, uint32_t value) {
    if (uint32_t *word = find(attr))
      *word = value;
  }

private:
  uint32_t *find(Attr attr) const {
    const IntrinsicInfo &entry = info(op());
    for (unsigned i = 0; i < entry.numAttrs; ++i)
      if (entry.attrs[i] == attr)
        return payload<uint32_t>() + i;
    return nullptr;
  }
};

struct TexInfo {
  TexOp op = TexOp::Tex;
  ScalarKind resultKind = ScalarKind::Float;
  uint8_t component = 0; ///< The one that tg4 gathers.
  bool sparse = false;   ///< The result's last component is a residency code.

  bool operator==(const TexInfo &) const = default;
};

/// Samples or queries a texture, whose shape is in the type of its texture_deref source.
class TexInstr : public InstrOfKind<InstrKind::Tex> {
public:
  using InstrOfKind::InstrOfKind;
  const TexInfo &texInfo() const { return *payload<TexInfo>(); }
  TexOp op() const { return texInfo().op; }
  /// Null when it has no such source.
  Instr *find(TexSrc role) const {
    for (const Use &use : srcs())
      if (use.role() == role)
        return use.value();
    return nullptr;
  }
  DerefInstr *texture() const { return cast<DerefInstr>(find(TexSrc::Texture)); }
  /// Whether neighbouring invocations decide its level of detail.
  bool usesDerivatives() const {
    return op() == TexOp::Tex || op() == TexOp::Txb || op() == TexOp::Lod || find(TexSrc::Bias);
  }
};

/// A call has no result: a function that gives one takes a pointer to it as its first parameter.
class CallInstr : public InstrOfKind<InstrKind::Call> {
public:
  using InstrOfKind::InstrOfKind;
  Function *callee() const { return *payload<Function *>(); }
  /// A closure calls nothing itself. Its sources are the callee's last arguments, and its result
  /// goes to a cooperative matrix intrinsic, which supplies the others and makes the calls.
  bool isClosure() const { return hasResult(); }
};

class LoadConstInstr : public InstrOfKind<InstrKind::LoadConst> {
public:
  using InstrOfKind::InstrOfKind;
  /// Each is zero-extended.
  std::span<const uint64_t> values() const { return {payload<uint64_t>(), numComponents()}; }
  uint64_t value(unsigned component = 0) const { return values()[component]; }
  int64_t signedValue(unsigned component = 0) const {
    unsigned unused = 64 - bitSize();
    return static_cast<int64_t>(value(component) << unused) >> unused;
  }
};

class UndefInstr : public InstrOfKind<InstrKind::Undef> {
public:
  using InstrOfKind::InstrOfKind;
};

/// Stands at the start of its block, with one source for each predecessor, reachable or not, in
/// any order.
class PhiInstr : public InstrOfKind<InstrKind::Phi> {
public:
  using InstrOfKind::InstrOfKind;
  Block *predecessor(unsigned position) const { return payload<Block *>()[position]; }
  void setPredecessor(unsigned position, Block *block) { payload<Block *>()[position] = block; }
  void setIncoming(unsigned position, Block *block, Instr *value) {
    setPredecessor(position, block);
    use(position).set(value);
  }
  /// Searches the sources; null when the block is no predecessor.
  Instr *incoming(const Block *block) const {
    for (unsigned i = 0; i < numSrcs_; ++i)
      if (predecessor(i) == block)
        return src(i);
    return nullptr;
  }
  /// Drops the sources from the given position on.
  SPIRNIR_API void truncate(unsigned numSrcs);
};

/// Ends its block, which is the last of its list.
class JumpInstr : public InstrOfKind<InstrKind::Jump> {
public:
  using InstrOfKind::InstrOfKind;
  JumpKind jumpKind() const { return static_cast<JumpKind>(op_); }
};

void Use::link(Instr &value) {
  // No processor predicts whether a use is the first, so then it links back from itself.
  Use *next = next_ = value.firstUse_;
  (next ? next : this)->linkToThis_ = &next_;
  value_ = &value;
  linkToThis_ = &value.firstUse_;
  value.firstUse_ = this;
}

void Use::set(Instr *value) {
  if (value_) {
    *linkToThis_ = next_;
    (next_ ? next_ : this)->linkToThis_ = linkToThis_;
  }
  link(value);
}

Instr *Use::user() const {
  if (isCondition())
    return nullptr;
  return reinterpret_cast<Instr *>(const_cast<Use *>(this) - position_) - 1;
}

} // namespace spirnir
