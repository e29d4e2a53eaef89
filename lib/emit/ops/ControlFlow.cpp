// Functions, structured control flow and phis.
//
// The blocks are written in program order, each under its own label. An unreachable one is left
// out, unless a reachable construct names it as its merge block or continue target: then it is an
// empty stub. A loop gets a header of its own for the phis, and a continue target if it has none.
//
// Each block, at its end, hands its values to the phis after it. A loop header's phis are written
// before the back edge is, and patched.
#include "analysis/Cfg.h"
#include "analysis/Tree.h"
#include "emit/module/RayDialects.h"
#include "emit/ops/Instructions.h"
#include "support/Failure.h"

namespace spirnir::emit {
namespace {

/// The masks of selections, loops and functions all have these bits.
uint32_t controlOf(Hint hint) { return static_cast<uint32_t>(hint); }

class FunctionWriter {
public:
  FunctionWriter(Context &context, Inference &inference, const Function &function)
      : body_(context, inference, function), module_(context.module), function_(function),
        scratch_(context.shader.limits().memoryBytes), cfg_(function, scratch_),
        blocks_(cfg_.blocks().size()), phiSlots_(function.numInstrIndices()) {}

  void run() {
    declare();
    findPhis();
    try {
      for (const Block *block : cfg_.blocks())
        writeBlock(*block);
    } catch (Failure &failure) {
      failure.diagnostic.byteOffset = size_t{wordOffset_} * 4;
      throw;
    }
    body_.effect(Op::FunctionEnd, {});
  }

private:
  struct BlockState {
    Id label = 0;
    Id latch = 0;          ///< Of a loop's header: the continue target that was made for it.
    bool isFolded = false; ///< Empty or a lone break, and written as an edge of the if before it.
    bool inContinue = false;
    llvm::SmallVector<const Use *, 0> outgoing; ///< The sources of phis that come from it.
  };
  struct Phi {
    ValueType type;
    Words incoming;      ///< Pairs of a value and a label, not yet written.
    size_t backEdge = 0; ///< In a loop's header: where the pair for the back edge goes.
  };

  BlockState &state(const Block *block) { return blocks_[cfg_.position(block)]; }
  Phi &state(const Instr *phi) { return phis_[phiSlots_[phi->index()]]; }
  Id labelOf(const Block *block) {
    Id &label = state(block).label;
    return label ? label : label = module_.newId();
  }
  static const Loop *loopWithHeader(const Block *block) {
    const auto *loop = dyn_cast<Loop>(block->parent());
    return loop && loop->header() == block ? loop : nullptr;
  }

  void declare() {
    Types &types = body_.types;
    Words signature{module_.unique(Op::TypeVoid, 0, {})};
    for (uint32_t i = 0; i < function_.params().size(); ++i)
      signature.push_back(types.of(body_.typeOfParam(function_, i)));
    Id id = body_.context.functions[function_.index()];
    module_.name(id, function_.name());
    body_.effect(Op::Function, {signature[0], id, controlOf(function_.hint()),
                                module_.unique(Op::TypeFunction, 0, signature)});
    for (uint32_t i = 0; i < function_.params().size(); ++i)
      body_.param(i) = declareParam(i);
  }

  Value declareParam(uint32_t index) {
    ValueType type = body_.typeOfParam(function_, index);
    Value param = body_.op(Op::FunctionParameter, type, {});
    if (!type.isPointer())
      return param;
    if (type.mode == Mode::Ssbo)
      body_.types.requireVariablePointers(type.mode);
    // The IR promises nothing of what else reaches the memory.
    if (type.mode != Mode::Uniform)
      decorateAccess(module_, param.id,
                     body_.context.duties.ofParam(function_, index) | Access::Aliased);
    const Type *leaf = type.pointee ? type.pointee->withoutArrays() : nullptr;
    if (leaf && leaf->is(TypeKind::Pointer) && leaf->mode() == Mode::Global)
      module_.decorate(param.id, Decoration::AliasedPointer);
    return param;
  }

  void findPhis() {
    for (const Block *block : cfg_.blocks()) {
      if (const auto *owner = cast<Construct>(block->parent()))
        state(block).inContinue = state(owner->before()).inContinue ||
                                  (isa<Loop>(owner) && block->list() == &owner->secondList());
      if (!cfg_.isReachable(block))
        continue;
      for (const Instr *phi : phisOf(block)) {
        phiSlots_[phi->index()] = static_cast<uint32_t>(phis_.size());
        phis_.push_back({body_.typeOf(*phi), {}});
        for (const Use &use : phi->srcs())
          state(blockOfUse(use)).outgoing.push_back(&use);
      }
    }
  }

  void writeBlock(const Block &block) {
    const auto *previous = cast<Construct>(block.prev());
    if (const auto *loop = dyn_cast<Loop>(previous); loop && cfg_.isReachable(loop->before()))
      closeLoop(*loop);
    if (state(&block).isFolded)
      return;
    if (!cfg_.isReachable(&block)) {
      if (state(&block).label)
        writeStub(block);
      return;
    }

    body_.startBlock(labelOf(&block));
    if (&block == function_.startBlock())
      for (const Variable *local : function_.locals())
        declareLocal(body_.context, *local);
    writePhis(block);
    for (const Instr *instr = block.firstNonPhi(); instr && !isa<JumpInstr>(instr);
         instr = instr->next()) {
      wordOffset_ = instr->wordOffset();
      if (state(&block).inContinue && isIntrinsic(instr, Intrinsic::terminate_if))
        fail(
            "SPIR-V cannot terminate in a continue construct; run lower_continue_constructs first");
      writeInstr(body_, *instr);
    }
    writeTerminator(block);
  }

  Value writePhi(ValueType type, WordList incoming) {
    if (type.isLogicalPointer())
      body_.types.requireVariablePointers(type.mode);
    return body_.op(Op::Phi, type, Args(incoming.begin(), incoming.end()));
  }
  /// The value that the recorded edges bring, which are then forgotten.
  Value merge(Phi &phi) {
    Words incoming = std::exchange(phi.incoming, {});
    ValueType type = body_.movable(phi.type);
    if (incoming.empty())
      return body_.undef(type);
    return incoming.size() == 2 ? Value{incoming[0].value, false, type} : writePhi(type, incoming);
  }

  void writePhis(const Block &block) {
    const Loop *loop = loopWithHeader(&block);
    llvm::SmallVector<Value, 8> results;
    for (const Instr *instr : phisOf(&block)) {
      Phi &phi = state(instr);
      if (loop)
        phi.incoming.append(2, 0U);
      wordOffset_ = instr->wordOffset();
      body_.startInstr();
      results.push_back(merge(phi));
      body_.define(*instr, results.back());
      phi.backEdge = module_.position() - 2;
    }
    if (loop)
      openLoop(*loop);
    const Value *next = results.begin();
    for (const Instr *instr : phisOf(&block))
      if (Value wide = *next++; wide.type.bitSize != instr->bitSize())
        body_.define(*instr, body_.resize(wide, instr->bitSize()));
  }

  void openLoop(const Loop &loop) {
    if (!loop.hasContinueConstruct())
      state(loop.header()).latch = module_.newId();
    Id start = module_.newId();
    body_.effect(Op::LoopMerge,
                 {labelOf(loop.after()), continueLabel(loop), controlOf(loop.hint())});
    body_.effect(Op::Branch, {start});
    body_.startBlock(start);
  }

  Id continueLabel(const Loop &loop) {
    return loop.hasContinueConstruct() ? labelOf(loop.continueTarget())
                                       : state(loop.header()).latch;
  }

  /// The block being written is still the one with the back edge, if the loop has its own.
  void closeLoop(const Loop &loop) {
    const Block *header = loop.header();
    if (!loop.hasContinueConstruct())
      body_.startBlock(state(header).latch);
    for (const Instr *instr : phisOf(header)) {
      Phi &phi = state(instr);
      module_.patch(phi.backEdge, merge(phi).id);
      module_.patch(phi.backEdge + 1, body_.label());
    }
    if (!loop.hasContinueConstruct())
      body_.effect(Op::Branch, {labelOf(header)});
  }

  /// Gives the phis after a block their values, on edges from the block being written.
  void feedPhis(const Block *from) {
    for (const Use *use : state(from).outgoing) {
      Phi &phi = state(use->user());
      phi.incoming.append({body_.widen(body_.get(use->value(), phi.type)).id, body_.label()});
    }
  }

  /// Where an edge from inside a construct to one of its blocks goes.
  Id labelOfEdge(const Block *from, const Block *to) {
    const Loop *loop = loopWithHeader(to);
    bool continues = loop && !loop->hasContinueConstruct() && from != loop->before();
    return continues ? state(to).latch : labelOf(to);
  }

  /// A continue construct must lead to the back edge from everywhere, so its stubs fall through.
  void writeStub(const Block &block) {
    body_.startBlock(state(&block).label);
    if (!state(&block).inContinue)
      return body_.effect(Op::Unreachable, {});
    const auto *owner = cast<Construct>(block.parent());
    const Block *target = owner->after();
    if (const auto *loop = dyn_cast<Loop>(owner))
      target = block.list() == &loop->body() ? loop->continueTarget() : loop->header();
    if (cfg_.isReachable(target))
      for (const Instr *instr : phisOf(target)) {
        Phi &phi = state(instr);
        phi.incoming.append({body_.undef(body_.movable(phi.type)).id, body_.label()});
      }
    body_.effect(Op::Branch, {labelOfEdge(&block, target)});
  }

  void writeTerminator(const Block &block) {
    feedPhis(&block);
    std::span<Block *const> successors = cfg_.successors(&block);
    if (const auto *branch = dyn_cast<If>(block.next()))
      return writeIf(*branch);
    if (!successors.empty())
      return body_.effect(Op::Branch, {labelOfEdge(&block, successors[0])});
    const Instr *last = block.jump() ? block.jump()->prev() : nullptr;
    if (!has(last, IntrinsicTrait::Halts))
      return body_.effect(Op::Return, {});
    // The intrinsic was a terminator, unless it was one of NV ray tracing's.
    if (hasNvRayTracing(body_.capabilities) &&
        (isIntrinsic(last, Intrinsic::terminate_ray) ||
         isIntrinsic(last, Intrinsic::ignore_ray_intersection)))
      body_.effect(Op::Return, {});
  }

  void fold(const Block *block) {
    state(block).isFolded = true;
    feedPhis(block);
  }

  void writeIf(const If &branch) {
    const JumpInstr *jump = loneJump(branch);
    if (endsContinueConstruct(branch))
      writeLoopExit(branch);
    else if (jump && branch.hint() == Hint::None && !cfg_.successors(jump->block()).empty())
      writeConditionalJump(branch, *jump->block());
    else
      writeSelection(branch);
  }

  /// A branch of which one side leaves needs no construct of its own.
  void writeConditionalJump(const If &branch, const Block &exit) {
    Value condition = body_.get(branch.condition());
    fold(branch.thenList().firstBlock());
    fold(branch.elseList().firstBlock());
    Id taken = labelOfEdge(&exit, cfg_.successors(&exit)[0]), onward = labelOf(branch.after());
    bool jumpsOnTrue = exit.list() == &branch.thenList();
    body_.effect(Op::BranchConditional,
                 {condition, jumpsOnTrue ? taken : onward, jumpsOnTrue ? onward : taken});
  }

  void writeSelection(const If &branch) {
    Value condition = body_.get(branch.condition());
    const Block *targets[] = {branch.thenList().firstBlock(), branch.elseList().firstBlock()};
    if (isEmptyBranch(branch.elseList()))
      fold(std::exchange(targets[1], branch.after()));
    else if (isEmptyBranch(branch.thenList()))
      fold(std::exchange(targets[0], branch.after()));
    body_.effect(Op::SelectionMerge, {labelOf(branch.after()), controlOf(branch.hint())});
    body_.effect(Op::BranchConditional, {condition, labelOf(targets[0]), labelOf(targets[1])});
  }

  void writeLoopExit(const If &branch) {
    const auto *loop = cast<Loop>(branch.parent());
    Value condition = body_.get(branch.condition());
    for (const Block *block :
         {branch.thenList().firstBlock(), branch.elseList().firstBlock(), branch.after()})
      fold(block);
    Id exit = labelOf(loop->after()), again = labelOf(loop->header());
    bool exitsOnTrue = branch.thenList().firstBlock()->jump() != nullptr;
    body_.effect(Op::BranchConditional,
                 {condition, exitsOnTrue ? exit : again, exitsOnTrue ? again : exit});
  }

  Body body_;
  Module &module_;
  const Function &function_;
  Scratch<> scratch_;
  Cfg cfg_;
  std::vector<BlockState> blocks_;
  std::vector<uint32_t> phiSlots_; ///< By Instr::index(), into `phis_`.
  std::vector<Phi> phis_;
  uint32_t wordOffset_ = 0; ///< Of the instruction being written.
};

} // namespace

void writeFunction(Context &context, Inference &inference, const Function &function) {
  FunctionWriter(context, inference, function).run();
}

} // namespace spirnir::emit
