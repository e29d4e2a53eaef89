// Nodes are numbered in the order in which they are written, so their own indices, which depend on
// what passes have run, leave no trace. A source is its distance back from the latest value.
#include "binary/Payload.h"
#include "binary/TypeWriter.h"
#include "ir/DriverOps.h"
#include "ir/OpTraits.h"

namespace spirnir::binary {
namespace {

class PayloadWriter {
public:
  PayloadWriter(const Shader &shader, Detail detail, Output &out, Arena &scratch)
      : shader_(shader), detail_(detail), out_(out), scratch_(scratch), types_(out, detail),
        variables_(scratch.uninitialized<uint32_t>(shader.numVariables())),
        functions_(scratch.uninitialized<uint32_t>(shader.numFunctions())), phis_(scratch) {}

  void write() {
    out_.write(detail_);
    out_.write(shader_.stage());
    out_.text(detail_ == Detail::None ? "" : shader_.name());
    writeProperties();
    writeVariables(shader_.variables());
    out_.number(std::distance(shader_.functions().begin(), shader_.functions().end()));
    uint32_t numFunctions = 0, numGlobals = numVariables_;
    for (const Function *function : shader_.functions()) {
      numVariables_ = numGlobals;
      functions_[function->index()] = numFunctions++;
      declare(*function);
    }
    for (const Function *function : shader_.functions())
      writeBody(*function);
  }

private:
  template <class List, class Write> void writeList(const List &list, Write writeItem) {
    out_.number(std::distance(list.begin(), list.end()));
    for (const auto &item : list)
      writeItem(item);
  }

  void writeProperties() {
    out_.write(ShaderProperties::of(shader_));
    writeList(shader_.capabilities(), [&](const char *name) { out_.text(name); });
    writeList(shader_.executionModes(), [&](const ExecutionModeEntry &entry) {
      out_.write(entry.mode);
      for (uint32_t operand : std::span(entry.operands, numOperands(entry.mode)))
        out_.number(operand);
    });
    writeList(shader_.specConstants(), [&](const SpecConstant &constant) {
      out_.write(constant);
      types_.write(constant.type);
      types_.name(constant.name);
    });
    writeList(shader_.driverOps(), [&](const DriverOp *op) {
      out_.write(*op);
      out_.text(op->name);
      out_.text(spell(op->result));
      writeList(op->srcs, [&](Operand operand) { out_.text(spell(operand)); });
      writeList(op->attrs, [&](std::string_view name) { out_.text(name); });
    });
    if (shader_.stage() != Stage::Kernel)
      return;
    writeList(shader_.kernelArguments(), [&](const KernelArgument &argument) {
      out_.write(argument);
      types_.name(argument.name);
    });
    writeList(shader_.printfStrings(), [&](const char *text) { out_.text(text); });
  }

  void writeVariables(const List<Variable> &variables) {
    writeList(variables, [&](const Variable *variable) {
      variables_[variable->index()] = numVariables_++;
      out_.write(variable->mode());
      types_.write(variable->type());
      types_.name(variable->name());
      out_.write(VariableQualifiers::of(*variable));
      types_.write(variable->initializer());
    });
  }

  void declare(const Function &function) {
    types_.name(function.name());
    writeList(function.params(), [&](const Param &param) {
      out_.write(param.pointee
                     ? param
                     : Param{.bitSize = param.bitSize, .numComponents = param.numComponents});
      types_.write(param.pointee);
    });
    out_.write(function.hint());
    writeVariables(function.locals());
  }

  void writeBody(const Function &function) {
    values_ = scratch_.uninitialized<uint32_t>(function.numInstrIndices());
    blocks_ = scratch_.uninitialized<uint32_t>(function.numBlockIndices());
    numValues_ = 0;
    uint32_t numBlocks = 0;
    for (const Block *block : function.blocks()) {
      blocks_[block->index()] = numBlocks++;
      for (const Instr *instr = block->instrs().front(); instr; instr = instr->next())
        writeInstr(*instr);
      writeEndOf(*block);
    }
    // A phi's sources may come after it.
    for (const PhiInstr *phi : phis_)
      for (unsigned i = 0; i < phi->numSrcs(); ++i) {
        out_.number(blocks_[phi->predecessor(i)->index()]);
        out_.number(values_[phi->src(i)->index()]);
      }
    phis_.clear();
  }

  void writeEndOf(const Block &block) {
    const auto *next = cast<Construct>(block.next());
    if (!next) {
      const auto *owner = cast<Construct>(block.parent());
      bool goesOn = owner && block.list() == &owner->firstList() && !owner->secondList().empty();
      return out_.write(goesOn ? Tag::SecondList : Tag::End);
    }
    out_.write(isa<If>(next) ? Tag::If : Tag::Loop);
    writePosition(next->wordOffset());
    if (const auto *branch = dyn_cast<If>(next))
      writeSource(branch->condition());
    out_.write(next->hint());
  }

  /// As the step from the one before, with the sign in the lowest bit.
  void writePosition(uint32_t wordOffset) {
    if (detail_ != Detail::NamesAndPositions)
      return;
    uint32_t step = wordOffset - std::exchange(wordOffset_, wordOffset);
    out_.number(step << 1 ^ -(step >> 31));
  }

  uint32_t distanceTo(const Instr *value) const { return numValues_ - 1 - values_[value->index()]; }
  void writeSource(const Instr *value) { out_.wide<uint16_t>(distanceTo(value)); }
  void writeSources(const Instr &instr) {
    for (const Use &use : instr.srcs())
      writeSource(use.value());
  }

  void begin(Tag tag, const Instr &instr) {
    bool hasFlags = !instr.flags().empty();
    out_.byte(static_cast<unsigned>(tag) | (hasFlags ? kHasFlags : 0));
    if (hasFlags)
      out_.write(instr.flags());
    writePosition(instr.wordOffset());
  }
  void beginShaped(Tag tag, const Instr &instr) {
    begin(tag, instr);
    out_.byte(bitSizeCode(instr.bitSize()) | instr.numComponents() << 3);
  }

  void writeInstr(const Instr &instr) {
    switch (instr.kind()) {
    case InstrKind::Alu: writeAlu(*cast<AluInstr>(&instr)); break;
    case InstrKind::Deref: writeDeref(*cast<DerefInstr>(&instr)); break;
    case InstrKind::Intrinsic: writeIntrinsic(*cast<IntrinsicInstr>(&instr)); break;
    case InstrKind::Tex: writeTex(*cast<TexInstr>(&instr)); break;
    case InstrKind::Call: writeCall(*cast<CallInstr>(&instr)); break;
    case InstrKind::LoadConst: writeConstant(*cast<LoadConstInstr>(&instr)); break;
    case InstrKind::Undef: beginShaped(Tag::Undef, instr); break;
    case InstrKind::Phi:
      beginShaped(Tag::Phi, instr);
      out_.number(phis_.push(cast<PhiInstr>(&instr))->numSrcs());
      break;
    case InstrKind::Jump:
      begin(Tag::Jump, instr);
      out_.write(cast<JumpInstr>(&instr)->jumpKind());
      break;
    }
    values_[instr.index()] = numValues_;
    numValues_ += instr.hasResult();
  }

  void writeAlu(const AluInstr &alu) {
    begin(static_cast<Tag>(static_cast<unsigned>(Tag::Alu1) + alu.numSrcs() - 1), alu);
    std::ranges::copy(std::initializer_list<unsigned>{static_cast<unsigned>(alu.op()),
                                                      alu.bitSize(), alu.numComponents()},
                      out_.extend(3));
    for (const Use &use : alu.srcs()) {
      // The lanes that are not read become what the builder would make them.
      unsigned count = alu.srcComponents(use.position());
      Swizzle swizzle = count == 1 ? Swizzle::splat(use.swizzle()[0]) : use.swizzle();
      for (unsigned lane = count; count > 1 && lane < Swizzle::kLanes; ++lane)
        swizzle.set(lane, lane);
      out_.wide<uint32_t>(uint64_t{distanceTo(use.value())} << kSwizzleBits | packSwizzle(swizzle));
    }
  }

  void writeDeref(const DerefInstr &deref) {
    auto start = [&](Tag tag) {
      begin(tag, deref);
      writeSources(deref);
    };
    switch (deref.derefKind()) {
    case DerefKind::Var:
      start(Tag::DerefVar);
      return out_.number(variables_[deref.variable()->index()]);
    case DerefKind::Array: return start(Tag::DerefArray);
    case DerefKind::Struct: start(Tag::DerefStruct); return out_.number(deref.member());
    case DerefKind::PtrAsArray: start(Tag::DerefPtrAsArray); return out_.number(deref.stride());
    case DerefKind::Cast:
      start(Tag::DerefCast);
      out_.write(deref.mode());
      types_.write(deref.type());
      return out_.number(deref.alignment());
    }
  }

  void writeIntrinsic(const IntrinsicInstr &intrinsic) {
    bool isStore = intrinsic.op() == Intrinsic::store_deref;
    if ((!isStore && intrinsic.op() != Intrinsic::load_deref) || intrinsic.attr(Attr::Align) ||
        intrinsic.attr(Attr::MemoryScope))
      return writeAnyIntrinsic(intrinsic);
    begin(isStore ? Tag::Store : Tag::Load, intrinsic);
    writeSources(intrinsic);
    if (isStore)
      out_.byte(intrinsic.attr(Attr::WriteMask));
    out_.wide<uint16_t>(intrinsic.access().bits());
  }

  /// Attributes are like the fields of a record.
  void writeAnyIntrinsic(const IntrinsicInstr &intrinsic) {
    auto [tag, number] = kIntrinsicNumbers.stored[static_cast<size_t>(intrinsic.op())];
    beginShaped(tag, intrinsic);
    out_.number(number);
    if (has(intrinsic.op(), IntrinsicTrait::Declared))
      out_.number(intrinsic.numSrcs());
    writeSources(intrinsic);
    std::span<const uint32_t> attrs = intrinsic.attrs();
    uint32_t present = 0;
    for (size_t i = 0; i < attrs.size(); ++i)
      present |= uint32_t{attrs[i] != 0} << i;
    out_.number(present);
    for (; present; present &= present - 1)
      out_.number(attrs[std::countr_zero(present)]);
  }

  void writeTex(const TexInstr &tex) {
    beginShaped(Tag::Tex, tex);
    out_.write(tex.texInfo());
    writeList(tex.srcs(), [&](const Use &use) {
      out_.write(use.role());
      writeSource(use.value());
    });
  }

  void writeCall(const CallInstr &call) {
    begin(call.isClosure() ? Tag::Closure : Tag::Call, call);
    out_.number(functions_[call.callee()->index()]);
    out_.number(call.numSrcs());
    writeSources(call);
  }

  void writeConstant(const LoadConstInstr &constant) {
    if (constant.bitSize() == 32 && constant.numComponents() == 1) {
      begin(Tag::Word, constant);
      return out_.wide<uint32_t>(constant.value());
    }
    beginShaped(Tag::Constant, constant);
    for (uint64_t component : constant.values())
      out_.number(component);
  }

  const Shader &shader_;
  Detail detail_;
  Output &out_;
  Arena &scratch_;
  TypeWriter types_;
  /// The stored numbers, by the nodes' own indices.
  std::span<uint32_t> variables_, functions_, values_, blocks_;
  uint32_t numVariables_ = 0, numValues_ = 0, wordOffset_ = 0;
  ArenaVector<const PhiInstr *> phis_;
};

} // namespace

void writePayload(const Shader &shader, Detail detail, Output &out, Arena &scratch) {
  PayloadWriter(shader, detail, out, scratch).write();
}

} // namespace spirnir::binary
