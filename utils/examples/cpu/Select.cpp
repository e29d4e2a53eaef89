// Control flow, values and intrinsics.
#include "Select.h"
#include "Backend.h"

using namespace spirnir;

namespace cpu {
namespace {

using Value = LLVMValueRef;

class Selector {
public:
  Selector(const Function &function, LLVMModuleRef module, const char *name)
      : function_(function), context_(LLVMGetModuleContext(module)),
        owner_(LLVMCreateBuilderInContext(context_)), builder_(owner_.get()),
        pointer_(LLVMPointerTypeInContext(context_, 0)),
        target_(LLVMAddFunction(
            module, name, LLVMFunctionType(LLVMVoidTypeInContext(context_), &pointer_, 1, false))),
        values_(function.numInstrIndices()), blocks_(function.numBlockIndices()) {}

  // In program order a value comes before its uses, now that there are no phis.
  void run() {
    for (const Block *block : function_.blocks())
      blocks_[block->index()] = LLVMAppendBasicBlockInContext(context_, target_, "");
    for (const Block *block : function_.blocks()) {
      LLVMPositionBuilderAtEnd(builder_, blocks_[block->index()]);
      for (const Instr *instr : block->instrs())
        select(*instr);
      leave(*block);
    }
  }

private:
  /// Where control goes follows from the block's jump, or else from its place in the tree.
  void leave(const Block &block) {
    auto label = [&](const Block *to) { return blocks_[to->index()]; };
    if (const auto *branch = dyn_cast<If>(block.next()))
      LLVMBuildCondBr(builder_, value(branch->condition()), label(branch->thenList().firstBlock()),
                      label(branch->elseList().firstBlock()));
    else if (const Block *next = successor(block))
      LLVMBuildBr(builder_, label(next));
    else
      LLVMBuildRetVoid(builder_);
  }

  static const Block *successor(const Block &block) {
    const CfNode *around = block.parent();
    if (const JumpInstr *jump = block.jump()) {
      if (!(JumpKind::Break | JumpKind::Continue).has(jump->jumpKind()))
        return nullptr;
      while (!isa<Loop>(around))
        around = around->parent();
      const auto *loop = cast<Loop>(around);
      return jump->jumpKind() == JumpKind::Break ? loop->after() : loop->continueTarget();
    }
    if (const auto *loop = dyn_cast<Loop>(block.next()))
      return loop->header();
    if (const auto *loop = dyn_cast<Loop>(around))
      return block.list() == &loop->body() ? loop->continueTarget() : loop->header();
    return around ? cast<If>(around)->after() : nullptr;
  }

  LLVMTypeRef integer(unsigned bits) const { return LLVMIntTypeInContext(context_, bits); }
  Value constant(uint64_t value, unsigned bits) const {
    return LLVMConstInt(integer(bits), value, false);
  }
  Value value(const Instr *instr, unsigned component = 0) const {
    return values_[instr->index()][component];
  }
  template <class Compute> void define(const Instr &instr, Compute compute) {
    for (unsigned i = 0; i < instr.numComponents(); ++i)
      values_[instr.index()][i] = compute(i);
  }

  void select(const Instr &instr) {
    if (const auto *alu = dyn_cast<AluInstr>(&instr))
      define(instr, [&](unsigned i) { return aluComponent(*alu, i); });
    else if (const auto *known = dyn_cast<LoadConstInstr>(&instr))
      define(instr, [&](unsigned i) { return constant(known->value(i), instr.bitSize()); });
    else if (isa<UndefInstr>(&instr))
      define(instr, [&](unsigned) { return constant(0, instr.bitSize()); });
    else if (const auto *intrinsic = dyn_cast<IntrinsicInstr>(&instr))
      selectIntrinsic(*intrinsic);
    else if (!isa<JumpInstr>(&instr))
      throw Error("images and other opaque objects are not supported");
  }

  /// Only mov and vecN give vectors, and they cost no instruction.
  Value aluComponent(const AluInstr &alu, unsigned component) {
    auto source = [&](unsigned position, unsigned lane) {
      return value(alu.src(position), alu.use(position).swizzle()[lane]);
    };
    if (alu.op() == AluOp::mov)
      return source(0, component);
    if (alu.numComponents() > 1)
      return source(component, 0);
    Value srcs[4];
    for (unsigned i = 0; i < alu.numSrcs(); ++i)
      srcs[i] = source(i, 0);
    return selectAlu(builder_, alu.op(), alu.bitSize(), {srcs, alu.numSrcs()});
  }

  Value pointerTo(Value address, size_t offset) {
    address = LLVMBuildAdd(builder_, address, constant(offset, 64), "");
    return LLVMBuildIntToPtr(builder_, address, pointer_, "");
  }
  Value load(Value address, size_t offset, unsigned bits) {
    Value result = LLVMBuildLoad2(builder_, integer(bits), pointerTo(address, offset), "");
    LLVMSetAlignment(result, 1);
    return result;
  }
  void store(Value address, size_t offset, Value data) {
    LLVMSetAlignment(LLVMBuildStore(builder_, data, pointerTo(address, offset)), 1);
  }
  void loadVector(const Instr &result, Value address, size_t offset = 0) {
    unsigned bits = result.bitSize();
    define(result, [&](unsigned i) { return load(address, offset + i * bits / 8, bits); });
  }

  Value invocation() {
    return LLVMBuildPtrToInt(builder_, LLVMGetParam(target_, 0), integer(64), "");
  }
  /// An index past the table gives its last, empty buffer.
  Value descriptor(const Instr *index) {
    Value last = load(invocation(), offsetof(Invocation, nullIndex), 32);
    Value row =
        LLVMBuildSelect(builder_, LLVMBuildICmp(builder_, LLVMIntULT, value(index), last, ""),
                        value(index), last, "");
    Value offset = LLVMBuildMul(builder_, LLVMBuildZExt(builder_, row, integer(64), ""),
                                constant(sizeof(BufferDescriptor), 64), "");
    return LLVMBuildAdd(builder_, load(invocation(), offsetof(Invocation, buffers), 64), offset,
                        "");
  }

  static std::optional<size_t> fieldOf(Intrinsic op) {
    using enum Intrinsic;
    switch (op) {
    case load_push_constant_base_ptr: return offsetof(Invocation, pushConstants);
    case load_shared_base_ptr: return offsetof(Invocation, shared);
    case load_scratch_base_ptr: return offsetof(Invocation, scratch);
    case load_constant_base_ptr: return offsetof(Invocation, constants);
    case load_num_workgroups: return offsetof(Invocation, numWorkgroups);
    case load_workgroup_size: return offsetof(Invocation, workgroupSize);
    case load_workgroup_id: return offsetof(Invocation, workgroupId);
    case load_local_invocation_id: return offsetof(Invocation, localId);
    case load_global_invocation_id: return offsetof(Invocation, globalId);
    case load_local_invocation_index: return offsetof(Invocation, localIndex);
    default: return std::nullopt;
    }
  }

  void selectIntrinsic(const IntrinsicInstr &instr) {
    using enum Intrinsic;
    if (std::optional<size_t> field = fieldOf(instr.op()))
      return loadVector(instr, invocation(), *field);
    switch (instr.op()) {
    case load_ubo_address:
    case load_ssbo_address:
      return loadVector(instr, descriptor(instr.src(0)), offsetof(BufferDescriptor, address));
    case get_ubo_size:
    case get_ssbo_size:
      return loadVector(instr, descriptor(instr.src(0)), offsetof(BufferDescriptor, size));
    case vulkan_resource_reindex:
      return define(instr, [&](unsigned) {
        return LLVMBuildAdd(builder_, value(instr.src(0)), value(instr.src(1)), "");
      });
    case load_global:
    case load_global_constant:
    case global_atomic_load: return loadVector(instr, value(instr.src(0)));
    case store_global:
      for (unsigned i = 0; i < instr.src(0)->numComponents(); ++i)
        if (instr.attr(Attr::WriteMask) >> i & 1)
          store(value(instr.src(1)), i * instr.src(0)->bitSize() / 8, value(instr.src(0), i));
      return;
    case global_atomic_store: return store(value(instr.src(0)), 0, value(instr.src(1)));
    case global_atomic:
    case global_atomic_swap: return define(instr, [&](unsigned i) { return atomic(instr, i); });
    case decl_reg:
    case load_reg:
    case store_reg: return selectRegister(instr);
    case decl_shared:
    case decl_scratch: return; // Their sizes are in the shader info.
    case barrier:
      if (instr.attr<Scope>(Attr::ExecutionScope) == Scope::None)
        return; // One invocation runs at a time, so memory is always in order.
      [[fallthrough]];
    default: throw Error(std::string(name(instr.op())) + " is not supported");
    }
  }

  /// A register is a stack slot for each component.
  void selectRegister(const IntrinsicInstr &instr) {
    if (instr.op() == Intrinsic::decl_reg)
      for (unsigned i = 0; i < instr.attr(Attr::NumComponents); ++i)
        values_[instr.index()][i] =
            LLVMBuildAlloca(builder_, integer(instr.attr(Attr::BitSize)), "");
    else if (instr.op() == Intrinsic::store_reg)
      for (unsigned i = 0; i < instr.src(0)->numComponents(); ++i)
        LLVMBuildStore(builder_, value(instr.src(0), i), value(instr.src(1), i));
    else
      define(instr, [&](unsigned i) {
        return LLVMBuildLoad2(builder_, integer(instr.bitSize()), value(instr.src(0), i), "");
      });
  }

  /// An atomic's op has the name of an ALU op, though the target has no minimum of integers.
  Value combine(AtomicOp op, Value old, Value data) {
    static const std::map<AtomicOp, LLVMIntPredicate> kKeepsOld = {{AtomicOp::IMin, LLVMIntSLT},
                                                                   {AtomicOp::IMax, LLVMIntSGT},
                                                                   {AtomicOp::UMin, LLVMIntULT},
                                                                   {AtomicOp::UMax, LLVMIntUGT}};
    if (kKeepsOld.contains(op))
      return LLVMBuildSelect(builder_, LLVMBuildICmp(builder_, kKeepsOld.at(op), old, data, ""),
                             old, data, "");
    std::optional<AluOp> alu = fromName<AluOp>(name(op));
    return alu ? selectAlu(builder_, *alu, LLVMGetIntTypeWidth(LLVMTypeOf(old)), {{old, data}})
               : data;
  }

  /// Nothing runs between its load and its store.
  Value atomic(const IntrinsicInstr &instr, unsigned component) {
    unsigned bits = instr.bitSize(), offset = component * bits / 8;
    Value address = value(instr.src(0)), data = value(instr.src(1), component);
    Value old = load(address, offset, bits);
    if (instr.op() == Intrinsic::global_atomic_swap)
      data = LLVMBuildSelect(builder_, LLVMBuildICmp(builder_, LLVMIntEQ, old, data, ""),
                             value(instr.src(2), component), old, "");
    else
      data = combine(instr.attr<AtomicOp>(Attr::AtomicOp), old, data);
    store(address, offset, data);
    return old;
  }

  const Function &function_;
  LLVMContextRef context_;
  Owner<LLVMOpaqueBuilder, LLVMDisposeBuilder> owner_;
  LLVMBuilderRef builder_;
  LLVMTypeRef pointer_;
  Value target_;
  std::vector<std::array<Value, kMaxComponents>> values_; ///< By Instr::index().
  std::vector<LLVMBasicBlockRef> blocks_;                 ///< By Block::index().
};

} // namespace

void selectInstructions(const Shader &shader, LLVMModuleRef module, const char *name) {
  for (ExecutionMode mode : {ExecutionMode::DenormFlushToZero, ExecutionMode::RoundingModeRTZ})
    if (shader.find(mode))
      throw Error(std::string(spirnir::name(mode)) + " is not supported");
  Selector(*shader.entryPoint(), module, name).run();
}

} // namespace cpu
