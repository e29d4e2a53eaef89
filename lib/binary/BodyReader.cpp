#include "binary/BodyReader.h"
#include "ir/BuiltIns.h"
#include "ir/OpTraits.h"
#include "verify/Verifier.h"

namespace spirnir::binary {

void BodyReader::read(Function &function) {
  uint32_t wordOffset = builder_.wordOffset();
  builder_ = Builder(function);
  builder_.setWordOffset(wordOffset);
  values_.clear();
  blocks_.clear();
  blocks_.push(function.startBlock());
  for (;;) {
    uint8_t first = in_.byte();
    auto tag = static_cast<Tag>(first & ~kHasFlags);
    if (tag > Tag::Loop) {
      auto flags = first & kHasFlags ? in_.read<Flags<InstrFlag>>() : Flags<InstrFlag>();
      readPosition();
      Instr *instr = instruction(tag);
      instr->setFlags(flags);
      if (!isa<PhiInstr>(instr) && !isa<CallInstr>(instr) && !has(instr, IntrinsicTrait::Halts))
        checkInstr(*instr, function);
      if (instr->hasResult())
        values_.push(instr);
      continue;
    }
    auto *owner = cast<Construct>(blocks_.back()->parent());
    if (tag == Tag::End && !owner)
      return readPhiSources();
    if (tag == Tag::End) {
      startBlock(*owner->list());
    } else if (tag == Tag::SecondList) {
      in_.require(owner && owner->secondList().empty(), "a list belongs to no if or loop");
      startBlock(owner->secondList());
    } else {
      openConstruct(tag);
    }
  }
}

void BodyReader::startBlock(CfList &list) {
  Block *block = blocks_.push(builder_.function().createBlock());
  list.append(block);
  builder_.setCursor({block, nullptr});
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

void BodyReader::readPhiSources() {
  for (PhiInstr *phi : phis_)
    for (unsigned i = 0; i < phi->numSrcs(); ++i) {
      Block *block = in_.choose(blocks_, "a phi names no block");
      phi->setIncoming(i, block, in_.choose(values_, "a phi names no value"));
    }
  phis_.clear();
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
  return values_[values_.size() - 1 - distance];
}

inline std::span<Instr *const> BodyReader::sources(size_t count) {
  sources_.clear();
  for (size_t i = 0; i < count; ++i)
    sources_.push(source());
  return sources_.from(0);
}

DerefInstr *BodyReader::parent() {
  auto *deref = dyn_cast<DerefInstr>(source());
  in_.require(deref, "the parent of a deref is no deref");
  return deref;
}

inline Instr *BodyReader::instruction(Tag tag) {
  switch (tag) {
  case Tag::Jump: return builder_.jump(in_.read<JumpKind>());
  case Tag::Alu: return alu();
  case Tag::Constant: return constant();
  case Tag::Undef: {
    auto [bitSize, numComponents] = resultShape();
    return builder_.undef(bitSize, numComponents);
  }
  case Tag::Phi: return phi();
  case Tag::Deref: return deref();
  case Tag::Intrinsic:
  case Tag::SystemValue: return intrinsic(tag);
  case Tag::Tex: return tex();
  case Tag::Call:
  case Tag::Closure: return call(tag);
  default: in_.refuse(Input::kUnknown);
  }
}

inline Instr *BodyReader::alu() {
  auto [bitSize, numComponents] = resultShape();
  auto op = in_.read<AluOp>();
  const AluInfo &entry = info(op);
  AluSrc srcs[std::extent_v<decltype(AluInfo::srcs)>];
  for (unsigned i = 0; i < entry.numSrcs; ++i) {
    uint64_t stored = in_.number();
    srcs[i].value = valueAt(stored >> 1);
    uint64_t lanes = stored & 1 ? in_.number() : 0;
    bool isScalar = (entry.srcs[i].components != Operand::kShared ? entry.srcs[i].components
                                                                  : numComponents) == 1;
    srcs[i].swizzle = isScalar ? Swizzle::splat(lanes & 7)
                               : Swizzle(lanes & 7, (lanes >> 3 & 7) ^ 1, (lanes >> 6 & 7) ^ 2,
                                         (lanes >> 9 & 7) ^ 3);
  }
  return builder_.alu(op, bitSize, numComponents, {srcs, entry.numSrcs});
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
  return phis_.push(builder_.phi(numSrcs, bitSize, numComponents));
}

inline Instr *BodyReader::deref() {
  switch (in_.read<DerefKind>()) {
  case DerefKind::Var:
    return builder_.derefVar(in_.choose(declared_.variables, "a deref names no variable"));
  case DerefKind::Array: {
    DerefInstr *from = parent();
    in_.require(!from->type()->is(TypeKind::Struct) && from->type()->element(),
                "an index goes into something that has no elements");
    return builder_.derefArray(from, source());
  }
  case DerefKind::Struct: {
    DerefInstr *from = parent();
    auto member = in_.read<uint32_t>();
    in_.require(from->type()->is(TypeKind::Struct) && member < from->type()->length(),
                "a deref names no member");
    return builder_.derefStruct(from, member);
  }
  case DerefKind::PtrAsArray: {
    DerefInstr *from = parent();
    Instr *index = source();
    return builder_.derefPtrAsArray(from, index, in_.read<uint32_t>());
  }
  default: {
    Instr *pointer = source();
    auto mode = in_.read<Mode>();
    const Type *type = types_.type();
    return builder_.derefCast(pointer, mode, type, in_.read<uint32_t>());
  }
  }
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
  Function *callee = in_.choose(declared_.functions, "a call names no function");
  std::span<Instr *const> arguments = sources(in_.count());
  return tag == Tag::Closure ? builder_.closure(callee, arguments)
                             : builder_.call(callee, arguments);
}

} // namespace spirnir::binary
