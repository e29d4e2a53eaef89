// Makes instructions and control flow at a cursor. It infers the shapes of results. What would
// corrupt memory, such as a wrong number of sources, is asserted; the rest is the verifier's job.
#pragma once

#include "spirnir/Shader.h"

#include <cstring>
#include <initializer_list>

namespace spirnir {

/// The place before an instruction of a block, or with a null instruction the block's end.
struct Cursor {
  Block *block = nullptr;
  Instr *instr = nullptr;

  static Cursor before(Instr *instr) { return {instr->block(), instr}; }
  static Cursor after(Instr *instr) { return {instr->block(), instr->next()}; }
  static Cursor atStart(Block *block) { return {block, block->instrs().front()}; }
  static Cursor afterPhis(Block *block) { return {block, block->firstNonPhi()}; }
  /// Before the block's jump, if it has one.
  static Cursor atEnd(Block *block) { return {block, block->jump()}; }
};

/// Some components of a value, as a source of an ALU op. One component is repeated as needed.
struct AluSrc {
  Instr *value = nullptr;
  Swizzle swizzle;
  unsigned numComponents = 0;

  AluSrc() = default;
  AluSrc(Instr *whole)
      : value(whole), swizzle(whole->numComponents() == 1 ? Swizzle::splat(0) : Swizzle()),
        numComponents(whole->numComponents()) {}
  AluSrc(Instr *value, Swizzle swizzle, unsigned numComponents)
      : value(value), swizzle(numComponents == 1 ? Swizzle::splat(swizzle[0]) : swizzle),
        numComponents(numComponents) {}

  /// What an instruction reads through one of its sources.
  static AluSrc of(const AluInstr *alu, unsigned position) {
    return {alu->src(position), alu->use(position).swizzle(), alu->srcComponents(position)};
  }
  /// One of these components.
  AluSrc operator[](unsigned component) const {
    return {value, Swizzle::splat(swizzle[component]), 1};
  }
};

/// One component of a value.
inline AluSrc channel(Instr *value, unsigned component) {
  return {value, Swizzle::splat(component), 1};
}

/// A number, enumerator or flag set, as the word of an attribute.
struct AttrValue {
  uint32_t word;

  AttrValue(uint32_t number) : word(number) {}
  template <NamedEnum E> AttrValue(E enumerator) : word(static_cast<uint32_t>(enumerator)) {}
  template <class E> AttrValue(Flags<E> flags) : word(flags.bits()) {}
};

struct TexSource {
  TexSrc role;
  Instr *value;
};

namespace detail {
/// Of a list such as "(F, F)".
constexpr size_t countItems(std::string_view list) {
  size_t count = 1;
  for (char character : list)
    count += character == ',';
  return count;
}
} // namespace detail

class SPIRNIR_API Builder {
public:
  /// Starts at the end of the function.
  explicit Builder(Function &function)
      : Builder(function, Cursor::atEnd(function.body().lastBlock())) {}
  Builder(Function &function, Cursor cursor)
      : function_(&function), arena_(&function.shader().arena()), cursor_(cursor) {}

  Function &function() const { return *function_; }
  Shader &shader() const { return function_->shader(); }
  Cursor cursor() const { return cursor_; }
  void setCursor(Cursor cursor) { cursor_ = cursor; }
  /// Goes before an instruction, to build what replaces it: the word offset is taken over.
  void setCursorBefore(Instr *instr) {
    cursor_ = Cursor::before(instr);
    wordOffset_ = instr->wordOffset();
  }

  /// What new instructions remember as their origin.
  uint32_t wordOffset() const { return wordOffset_; }
  void setWordOffset(uint32_t offset) { wordOffset_ = offset; }
  /// The flags that new ALU instructions get.
  Flags<InstrFlag> aluFlags() const { return aluFlags_; }
  void setAluFlags(Flags<InstrFlag> flags) { aluFlags_ = flags; }

  /// The bits above the size are dropped.
  inline LoadConstInstr *constant(unsigned bitSize, std::span<const uint64_t> components);
  LoadConstInstr *immInt(uint64_t value, unsigned bitSize = 32) {
    return constant(bitSize, {&value, 1});
  }
  LoadConstInstr *immBool(bool value) { return immInt(value, 1); }
  /// Rounded to a float of 16, 32 or 64 bits.
  LoadConstInstr *immFloat(double value, unsigned bitSize = 32);
  UndefInstr *undef(unsigned bitSize, unsigned numComponents);

  /// With the result's shape spelt out.
  [[gnu::always_inline]] AluInstr *alu(AluOp op, unsigned bitSize, unsigned numComponents,
                                       std::span<const AluSrc> srcs) {
    assert(srcs.size() == info(op).numSrcs && "the op takes another number of sources");
    auto *instr = insert<AluInstr>(static_cast<unsigned>(op), srcs.size(), bitSize, numComponents,
                                   0, aluFlags_);
#pragma GCC unroll 4
    for (unsigned i = 0; i < srcs.size(); ++i)
      new (&instr->use(i)) Use(i, *srcs[i].value, srcs[i].swizzle);
    return instr;
  }
  /// The result is as wide as the widest source, unless the op fixes its width.
  AluInstr *alu(AluOp op, std::span<const AluSrc> srcs);
  /// The same for a list in braces, of 1 to 4 sources.
  template <size_t Count> SPIRNIR_API AluInstr *alu(AluOp op, const AluSrc (&srcs)[Count]);

  // A function for each op: fadd(a, b).
  // NOLINTBEGIN(readability-identifier-naming)
#define SPIRNIR_ALU(id, result, sources, ...)                                                      \
  template <class... Srcs>                                                                         \
    requires(sizeof...(Srcs) == detail::countItems(#sources))                                      \
  Instr *id(Srcs... srcs) {                                                                        \
    return alu(AluOp::id, {AluSrc(srcs)...});                                                      \
  }
#include "spirnir/AluOps.def"
  // NOLINTEND(readability-identifier-naming)

  /// The value itself where the source is all of it, in order; else a mov.
  Instr *materialize(AluSrc src);
  /// From 1 to 4 single components.
  Instr *vec(std::span<const AluSrc> components);
  Instr *fdot(AluSrc a, AluSrc b);
  /// Between Int, Uint and Float. The value itself where nothing changes.
  Instr *convert(Instr *value, ScalarKind from, ScalarKind to, unsigned bitSize);
  /// The same bits as components of another size. They must make 1 to 4 whole components.
  Instr *bitcast(Instr *value, unsigned bitSize);
  /// With an index that is known only at run time; one out of range gives some component.
  Instr *extractComponent(Instr *vector, Instr *index);
  Instr *insertComponent(Instr *vector, Instr *scalar, Instr *index);

  inline DerefInstr *derefVar(Variable *variable);
  /// An element, a column or a vector's component. Steps inherit their parent's NonUniform.
  inline DerefInstr *derefArray(DerefInstr *parent, Instr *index);
  inline DerefInstr *derefStruct(DerefInstr *parent, uint32_t member);
  DerefInstr *derefCast(Instr *pointer, Mode mode, const Type *type, uint32_t alignment = 0);
  DerefInstr *derefPtrAsArray(DerefInstr *parent, Instr *index, uint32_t stride);
  /// The same step as `like`, from another parent and with another index, where it has them.
  DerefInstr *derefLike(const DerefInstr *like, Instr *parent, Instr *index);

  /// The attributes are in the table's order, and those left out are zero. A size or count of 0 is
  /// taken from the table or from the sources that share it.
  IntrinsicInstr *intrinsic(Intrinsic op, std::span<Instr *const> srcs,
                            std::span<const AttrValue> attrs = {}, unsigned bitSize = 0,
                            unsigned numComponents = 0);
  IntrinsicInstr *intrinsic(Intrinsic op, std::initializer_list<Instr *> srcs,
                            std::initializer_list<AttrValue> attrs = {}, unsigned bitSize = 0,
                            unsigned numComponents = 0) {
    return intrinsic(op, std::span(srcs), std::span(attrs), bitSize, numComponents);
  }
  inline IntrinsicInstr *load(DerefInstr *from, Flags<Access> access = {}, uint32_t alignment = 0,
                              Scope scope = Scope::None);
  /// Mask bits beyond the value's components are dropped.
  inline IntrinsicInstr *store(DerefInstr *to, Instr *value, uint32_t writeMask = 0xf,
                               Flags<Access> access = {}, uint32_t alignment = 0,
                               Scope scope = Scope::None);

  TexInstr *tex(TexInfo info, std::span<const TexSource> srcs, unsigned bitSize,
                unsigned numComponents);
  CallInstr *call(Function *callee, std::span<Instr *const> arguments);
  CallInstr *closure(Function *callee, std::span<Instr *const> lastArguments);
  /// Its sources are still to be set, with PhiInstr::setIncoming().
  PhiInstr *phi(size_t numSrcs, unsigned bitSize, unsigned numComponents);
  JumpInstr *jump(JumpKind kind);

  /// These split the block at the cursor, which must not be before a phi, and move the cursor into
  /// the construct's first list. The loop has no continue construct.
  If *pushIf(Instr *condition);
  Loop *pushLoop();
  /// Moves the cursor to the end of the else branch.
  void pushElse(If *node) { cursor_ = Cursor::atEnd(node->elseList().lastBlock()); }
  /// Gives a loop whose header has no phis on back edges yet a continue construct, and goes there.
  void pushContinue(Loop *loop);
  /// Moves the cursor to just after the construct, and after its phis.
  void pop(Construct *node) { cursor_ = Cursor::afterPhis(node->after()); }
  /// After pop(): the value from whichever branch ran. Neither ends in a jump.
  PhiInstr *ifPhi(If *node, Instr *thenValue, Instr *elseValue);

private:
  // With these and the arena's allocate() inlined, sizes and kinds are constants, and translating
  // takes 3% fewer instructions.

  /// The sources and the payload are left for the caller to construct.
  template <class T>
  [[gnu::always_inline]] T *insert(unsigned op, size_t numSrcs, unsigned bitSize,
                                   unsigned numComponents, size_t payloadBytes = 0,
                                   Flags<InstrFlag> flags = {}) {
    assert(cursor_.block && "the cursor is nowhere");
    assert((!cursor_.instr || cursor_.instr->block() == cursor_.block) &&
           "the cursor's instruction was erased or moved");
    void *memory = arena_->allocate(sizeof(Instr) + numSrcs * sizeof(Use) + payloadBytes);
    Block *block = cursor_.block;
    auto gap = block->instrs_.gapBefore(cursor_.instr);
    uint32_t index = function_->numInstrIndices_++, wordOffset = wordOffset_;
    T *instr = new (memory) T(op, static_cast<unsigned>(numSrcs), bitSize, numComponents);
    instr->flags_ = flags;
    instr->index_ = index;
    instr->wordOffset_ = wordOffset;
    instr->block_ = block;
    block->instrs_.link(gap, instr);
    return instr;
  }
  /// The kind says which of the sources it has.
  [[gnu::always_inline]] DerefInstr *deref(DerefKind kind, Mode mode, const Type *type,
                                           Instr *parent, Instr *index);
  [[gnu::always_inline]] inline AluInstr *inferAlu(AluOp op, std::span<const AluSrc> srcs);
  void insertConstruct(Construct *node);

  Function *function_;
  detail::Arena *arena_;
  Cursor cursor_;
  uint32_t wordOffset_ = 0;
  Flags<InstrFlag> aluFlags_;
};

// The commonest instructions are made inline. They are declared so in the class too, or the library
// would export them wherever it has a copy.

inline LoadConstInstr *Builder::constant(unsigned bitSize, std::span<const uint64_t> components) {
  assert(bitSize >= 1 && bitSize <= 64 && "a constant has 1 to 64 bits");
  auto *instr = insert<LoadConstInstr>(0, 0, bitSize, static_cast<unsigned>(components.size()),
                                       components.size_bytes());
  auto *values = instr->payload<uint64_t>();
  for (uint64_t component : components)
    *values++ = component & UINT64_MAX >> (64 - bitSize);
  return instr;
}

inline DerefInstr *Builder::deref(DerefKind kind, Mode mode, const Type *type, Instr *parent,
                                  Instr *index) {
  size_t payloadBytes = kind == DerefKind::Array ? sizeof(void *) : sizeof(DerefInstr::Payload);
  unsigned numSrcs = kind == DerefKind::Var                                      ? 0
                     : kind == DerefKind::Array || kind == DerefKind::PtrAsArray ? 2
                                                                                 : 1;
  auto *instr =
      insert<DerefInstr>(DerefInstr::packOp(kind, mode), numSrcs, kPointerBits, 1, payloadBytes,
                         numSrcs ? parent->flags() & InstrFlag::NonUniform : Flags<InstrFlag>());
  if (numSrcs > 0)
    new (&instr->use(0)) Use(0, *parent);
  if (numSrcs > 1)
    new (&instr->use(1)) Use(1, *index);
  instr->payload<DerefInstr::Payload>()->type = type;
  return instr;
}

inline DerefInstr *Builder::derefVar(Variable *variable) {
  DerefInstr *instr = deref(DerefKind::Var, variable->mode(), variable->type(), nullptr, nullptr);
  instr->payload<DerefInstr::Payload>()->variable = variable;
  return instr;
}

inline DerefInstr *Builder::derefArray(DerefInstr *parent, Instr *index) {
  assert(!parent->type()->is(TypeKind::Struct) && parent->type()->element() &&
         "the parent has no elements");
  return deref(DerefKind::Array, parent->mode(), parent->type()->element(), parent, index);
}

inline DerefInstr *Builder::derefStruct(DerefInstr *parent, uint32_t member) {
  assert(parent->type()->is(TypeKind::Struct) && member < parent->type()->length() &&
         "the parent has no such member");
  DerefInstr *instr = deref(DerefKind::Struct, parent->mode(),
                            parent->type()->members()[member].type, parent, nullptr);
  instr->payload<DerefInstr::Payload>()->number = member;
  return instr;
}

// Loads and stores are a third of all instructions, so they do not go through the table.
inline IntrinsicInstr *Builder::load(DerefInstr *from, Flags<Access> access, uint32_t alignment,
                                     Scope scope) {
  const Type *type = from->type();
  auto *instr = insert<IntrinsicInstr>(static_cast<unsigned>(Intrinsic::load_deref), 1,
                                       type->bitSize(), type->numComponents(), sizeof(uint32_t[3]));
  new (&instr->use(0)) Use(0, *from);
  auto *attrs = instr->payload<uint32_t>();
  attrs[0] = access.bits();
  attrs[1] = alignment;
  attrs[2] = static_cast<uint32_t>(scope);
  return instr;
}

inline IntrinsicInstr *Builder::store(DerefInstr *to, Instr *value, uint32_t writeMask,
                                      Flags<Access> access, uint32_t alignment, Scope scope) {
  writeMask &= (1U << value->numComponents()) - 1;
  auto *instr = insert<IntrinsicInstr>(static_cast<unsigned>(Intrinsic::store_deref), 2, 0, 0,
                                       sizeof(uint32_t[4]));
  new (&instr->use(0)) Use(0, *to);
  new (&instr->use(1)) Use(1, *value);
  auto *attrs = instr->payload<uint32_t>();
  attrs[0] = writeMask;
  attrs[1] = access.bits();
  attrs[2] = alignment;
  attrs[3] = static_cast<uint32_t>(scope);
  return instr;
}

} // namespace spirnir
