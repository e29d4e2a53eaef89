#include "binary/BodyReader.h"
#include "ir/BuiltIns.h"
#include "ir/OpTraits.h"
#include "verify/Shapes.h"

namespace spirnir::binary {

BodyReader::BodyReader(Input &in, TypeReader &types, std::span<Function *const> functions,
                       Detail detail, Arena &scratch)
    : in_(in), types_(types), functions_(functions), detail_(detail), builder_(*functions.front()),
      variables_(scratch, builder_.shader().numVariables()), values_(scratch, 256),
      blocks_(scratch, 32), isOpen_(scratch, 32), unchecked_(scratch, 32), farUses_(scratch),
      sources_(scratch, IntrinsicInfo::kMaxSrcs) {
  for (Variable *global : builder_.shader().variables())
    variables_.push(global);
  numGlobals_ = variables_.size();
}

void BodyReader::enter(Function &function) {
  uint32_t wordOffset = builder_.wordOffset();
  builder_ = Builder(function);
  builder_.setWordOffset(wordOffset);
  variables_.truncate(numGlobals_);
  for (Variable *local : function.locals())
    variables_.push(local);
  values_.clear();
  blocks_.clear();
  blocks_.push(function.startBlock());
  isOpen_.clear();
  isOpen_.push(true);
}

// One function for the common instructions saves the registers once, not for each of them.
[[gnu::flatten]] Unchecked BodyReader::read(Function &function) {
  enter(function);
  size_t firstUnchecked = unchecked_.size(), firstFarUse = farUses_.size();
  for (;;) {
    uint8_t first = in_.byte();
    auto tag = static_cast<Tag>(first & ~kHasFlags);
    if (tag > Tag::Loop) {
      auto flags = first & kHasFlags ? in_.read<Flags<InstrFlag>>() : Flags<InstrFlag>();
      readPosition();
      Instr *instr = instruction(tag);
      instr->setFlags(flags);
      if (instr->hasResult())
        values_.push(instr);
    } else if (tag >= Tag::If) {
      openConstruct(tag);
    } else if (!closeList(tag)) {
      readPhiSources(unchecked_.from(firstUnchecked));
      return {unchecked_.from(firstUnchecked), farUses_.from(firstFarUse)};
    }
  }
}

void BodyReader::startBlock(CfList &list) {
  Block *block = blocks_.push(builder_.function().createBlock());
  isOpen_.push(true);
  list.append(block);
  builder_.setCursor({block, nullptr});
}

bool BodyReader::closeList(Tag tag) {
  const Block *last = blocks_.back();
  auto *owner = cast<Construct>(last->parent());
  in_.require(tag == Tag::End || (owner && owner->secondList().empty()),
              "a list belongs to no if or loop");
  if (!owner)
    return false;
  for (const Block *block = last; block;
       block = block->prev() ? cast<Construct>(block->prev())->before() : nullptr)
    isOpen_[block->index()] = false;
  startBlock(tag == Tag::End ? *owner->list() : owner->secondList());
  return true;
}

void BodyReader::openConstruct(Tag tag) {
  readPosition();
  Construct *node = nullptr;
  if (tag == Tag::If)
    node = builder_.function().createIf(source(), builder_.wordOffset());
  else
    node = builder_.function().createLoop(builder_.wordOffset());
  node->setHint(in_.read<Hint>());
  blocks_.back()->list()->append(node);
  startBlock(node->firstList());
}

void BodyReader::readPhiSources(std::span<Instr *const> instrs) {
  for (Instr *instr : instrs)
    if (auto *phi = dyn_cast<PhiInstr>(instr))
      for (unsigned i = 0; i < phi->numSrcs(); ++i) {
        Block *block = in_.choose(blocks_, "a phi names no block");
        phi->setIncoming(i, block, in_.choose(values_, "a phi names no value"));
      }
  numPhiSources_ = 0;
}

inline void BodyReader::readPosition() {
  if (detail_ != Detail::NamesAndPositions)
    return;
  auto step = in_.read<uint32_t>();
  builder_.setWordOffset(builder_.wordOffset() + (step >> 1 ^ -(step & 1)));
}

inline BodyReader::Shape BodyReader::shape() {
  unsigned both = in_.byte(), size = both & 7, count = both >> 3;
  in_.require(size < std::size(kBitSizes) && count <= kMaxComponents && (size == 0) == (count == 0),
              "a value has an impossible size");
  return {kBitSizes[size], count};
}

inline BodyReader::Shape BodyReader::resultShape() {
  Shape result = shape();
  in_.require(result.bitSize != 0, "an instruction lacks its result");
  return result;
}

inline Instr *BodyReader::valueAt(uint64_t distance) {
  in_.require(distance < values_.size(), "a value is used before its definition");
  Instr *value = values_[values_.size() - 1 - distance];
  if (!isOpen_[value->block()->index()]) [[unlikely]]
    farUses_.push({value->block(), blocks_.back()});
  return value;
}

inline std::span<Instr *const> BodyReader::sources(size_t count) {
  sources_.clear();
  for (size_t i = 0; i < count; ++i)
    sources_.push(source());
  return sources_.from(0);
}

inline DerefInstr *BodyReader::pointer() {
  auto *deref = dyn_cast<DerefInstr>(source());
  in_.require(deref, "a pointer is no deref");
  return deref;
}

Instr *BodyReader::checked(Instr *instr) const {
  checkInstr(*instr, builder_.function());
  return instr;
}

inline Instr *BodyReader::instruction(Tag tag) {
  switch (tag) {
  case Tag::Alu1: return alu<1>();
  case Tag::Alu2: return alu<2>();
  case Tag::Alu3: return alu<3>();
  case Tag::Alu4: return alu<4>();
  case Tag::Word: return builder_.immInt(in_.wide<uint32_t>());
  case Tag::DerefVar: return builder_.derefVar(in_.choose(variables_, "a deref names no variable"));
  case Tag::DerefArray: return element();
  case Tag::DerefStruct: return member();
  case Tag::Load: return load();
  case Tag::Store: return store();
  default: return rareInstruction(tag);
  }
}

[[gnu::noinline]] Instr *BodyReader::rareInstruction(Tag tag) {
  switch (tag) {
  case Tag::Jump: return checkedLater(builder_.jump(in_.read<JumpKind>()));
  case Tag::Constant: return checked(constant());
  case Tag::Undef: {
    auto [bitSize, numComponents] = resultShape();
    return builder_.undef(bitSize, numComponents);
  }
  case Tag::Phi: return checkedLater(phi());
  case Tag::DerefCast: {
    Instr *address = source();
    auto mode = in_.read<Mode>();
    const Type *type = types_.type();
    return checked(builder_.derefCast(address, mode, type, in_.read<uint32_t>()));
  }
  case Tag::DerefPtrAsArray: {
    DerefInstr *from = pointer();
    Instr *index = source();
    return checked(builder_.derefPtrAsArray(from, index, in_.read<uint32_t>()));
  }
  case Tag::Intrinsic:
  case Tag::SystemValue: {
    Instr *instr = intrinsic(tag);
    return has(instr, IntrinsicTrait::Halts) ? checkedLater(instr) : checked(instr);
  }
  case Tag::Tex: return checked(tex());
  case Tag::Call:
  case Tag::Closure: return checkedLater(call(tag));
  default: in_.refuse(Input::kUnknown);
  }
}

template <size_t NumSrcs> Instr *BodyReader::alu() {
  std::span<const uint8_t> head = in_.bytes(3);
  auto op = static_cast<AluOp>(head[0]);
  unsigned bitSize = head[1], numComponents = head[2];
  in_.require(head[0] < std::size(EnumNames<AluOp>::all), Input::kUnknown);
  in_.require(info(op).numSrcs == NumSrcs && numComponents <= kMaxComponents,
              "an op has an impossible number of sources or components");
  AluSrc srcs[NumSrcs];
#pragma GCC unroll 4
  for (AluSrc &src : srcs) {
    uint64_t stored = in_.wide<uint32_t>();
    src.value = valueAt(stored >> kSwizzleBits);
    src.swizzle = unpackSwizzle(stored);
  }
  AluInstr *instr = builder_.alu(op, bitSize, numComponents, srcs);
  return isPlainlyRight(*instr, instr->srcs().first<NumSrcs>()) ? instr : checked(instr);
}

inline Instr *BodyReader::element() {
  DerefInstr *from = pointer();
  Instr *index = source();
  in_.require(canBeIndexed(from->type()) && isIndex(*index), "a deref names no element");
  return builder_.derefArray(from, index);
}

inline Instr *BodyReader::member() {
  DerefInstr *from = pointer();
  uint64_t member = in_.number();
  in_.require(from->type()->is(TypeKind::Struct) && member < from->type()->length(),
              "a deref names no member");
  return builder_.derefStruct(from, static_cast<uint32_t>(member));
}

inline Instr *BodyReader::load() {
  DerefInstr *from = pointer();
  in_.require(from->type()->isValue(), "a load is of no scalar, vector or pointer");
  return builder_.load(from, in_.readWide<Flags<Access>>());
}

inline Instr *BodyReader::store() {
  DerefInstr *to = pointer();
  Instr *value = source();
  unsigned mask = in_.byte();
  in_.require(!isReadOnly(to->mode()) && holds(to->type(), *value) && mask != 0 &&
                  mask >> value->numComponents() == 0,
              "a store does not fit its memory");
  return builder_.store(to, value, mask, in_.readWide<Flags<Access>>());
}

inline Instr *BodyReader::constant() {
  auto [bitSize, numComponents] = resultShape();
  uint64_t components[kMaxComponents];
  for (unsigned i = 0; i < numComponents; ++i)
    components[i] = in_.number();
  return builder_.constant(bitSize, {components, numComponents});
}

Instr *BodyReader::phi() {
  auto [bitSize, numComponents] = resultShape();
  uint32_t numSrcs = in_.count();
  numPhiSources_ += numSrcs;
  in_.require(numPhiSources_ <= in_.left(), "phis have more sources than the file");
  return builder_.phi(numSrcs, bitSize, numComponents);
}

inline Instr *BodyReader::intrinsic(Tag tag) {
  auto [bitSize, numComponents] = shape();
  Intrinsic op{};
  if (tag == Tag::SystemValue) {
    const SystemValue *value = findSystemValue(in_.read<BuiltIn>());
    in_.require(value, Input::kUnknown);
    op = value->op;
  } else {
    op = in_.choose(std::span(kIntrinsicNumbers.plain).first(kIntrinsicNumbers.numPlain),
                    Input::kUnknown);
  }
  const IntrinsicInfo &entry = info(op);
  // The builder would infer a shape that is left out.
  in_.require(bitSize != 0 || entry.result.kind == Operand::Kind::Void,
              "an instruction lacks its result");
  size_t numSrcs = has(op, IntrinsicTrait::Declared) ? in_.count() : entry.numSrcs;
  in_.require(numSrcs <= IntrinsicInfo::kMaxSrcs, "an intrinsic has too many sources");
  IntrinsicInstr *instr = builder_.intrinsic(op, sources(numSrcs), {}, bitSize, numComponents);
  uint64_t present = in_.number();
  in_.require(present >> entry.numAttrs == 0, Input::kUnknown);
  for (; present; present &= present - 1)
    instr->attrs()[std::countr_zero(present)] = in_.read<uint32_t>();
  return instr;
}

Instr *BodyReader::tex() {
  auto [bitSize, numComponents] = resultShape();
  auto texInfo = in_.read<TexInfo>();
  TexSource srcs[std::size(EnumNames<TexSrc>::all)];
  uint32_t numSrcs = in_.count();
  in_.require(numSrcs <= std::size(srcs), "a texture instruction has too many sources");
  for (TexSource &src : std::span(srcs, numSrcs))
    src = {in_.read<TexSrc>(), source()};
  return builder_.tex(texInfo, {srcs, numSrcs}, bitSize, numComponents);
}

Instr *BodyReader::call(Tag tag) {
  Function *callee = in_.choose(functions_, "a call names no function");
  std::span<Instr *const> arguments = sources(in_.count());
  return tag == Tag::Closure ? builder_.closure(callee, arguments)
                             : builder_.call(callee, arguments);
}

} // namespace spirnir::binary
