#include "translate/interface/Variables.h"
#include "ir/BuiltIns.h"
#include "ir/OpenGl.h"
#include "translate/memory/Pointers.h"

namespace spirnir::translator {
namespace {

using Kind = SpvType::Kind;

bool isDescriptor(Mode mode) {
  return (Mode::Uniform | Mode::Image | Mode::Ubo | Mode::Ssbo | Mode::AtomicCounter).has(mode);
}

bool isHeap(const VariableDecl &decl) { return has(decl.io.builtIn, BuiltInTrait::Heap); }

/// The block inside as many levels of array as the type has, with no strides.
const Type *arrayedLike(Context &ctx, const SpvType &type, const Type *block) {
  llvm::SmallVector<uint32_t, 4> lengths;
  for (const SpvType *level = &type; level->isArray(); level = level->element)
    lengths.push_back(level->length);
  while (!lengths.empty())
    block = ctx.shader.types().array(block, lengths.pop_back_val());
  return block;
}

/// BankNV or MemberOffsetNV, of the variable or of its block.
uint32_t placement(Context &ctx, const VariableDecl &decl, spv::Decoration kind) {
  if (!ctx.module.mayHave(kind))
    return 0;
  uint32_t value = kNone;
  for (uint32_t id : {decl.id, decl.pointee->id})
    if (const Decoration *found = ctx.module.findDecoration(id, kind))
      setOnce(value, *found);
  return value == kNone ? 0 : value;
}

void storeInitializer(Context &ctx, const VariableDecl &decl, const Pointer &to) {
  store(ctx, to, initializerOf(ctx, decl), *decl.pointee);
}

} // namespace

Variables::Variables(Context &ctx)
    : ctx_(ctx), interface_(ctx), initialized_(ctx.scratch), payloads_(ctx.scratch) {}

void Variables::note(Instruction inst) {
  auto storage = static_cast<spv::StorageClass>(inst.required(2));
  if (storage < spv::StorageClass::Workgroup) // Inputs, outputs and descriptors.
    return;
  if (storage == spv::StorageClass::Function)
    fail("a variable of storage class Function must be inside a function");
  if (storage == spv::StorageClass::RayPayloadKHR || storage == spv::StorageClass::CallableDataKHR)
    payloads_.push(ctx_.module.offsetOf(inst));
  // Either every shared variable is a Block, and shared memory has an explicit layout, or none is.
  if (storage == spv::StorageClass::Workgroup && !ctx_.isKernel())
    if (const SpvType *type = VariableDecl(ctx_, inst).pointee; type && type->withoutArrays().block)
      ctx_.types.allowSharedLayout();
}

void Variables::declareGlobal(uint32_t id, bool listed) {
  Instruction inst = ctx_.module.definition(id);
  if (!ctx_.module.isGlobalVariable(inst))
    fail("the interface lists ", ctx_.describe(id), ", which is not a global variable");
  if (ctx_.values.isDefined(id)) {
    if (ctx_.module.version() >= 0x00010400)
      ctx_.warn(ctx_.builder.wordOffset(), "the interface lists ", ctx_.describe(id), " twice");
    return;
  }
  uint32_t resume = ctx_.builder.wordOffset();
  ctx_.visit(inst);
  VariableDecl decl(ctx_, inst);
  ctx_.capabilities.use(decl.storage);
  if (ctx_.isKernel()) {
    ctx_.values.defineGlobal(id, ctx_.kernel.declareGlobal(decl), *decl.pointer, decl.access);
    if (decl.storage == spv::StorageClass::Input)
      initialized_.push(ctx_.module.offsetOf(inst));
    return ctx_.builder.setWordOffset(resume);
  }
  // GL_ARB_shader_ballot calls this a uniform, so for OpenGL glslang writes an unlisted one.
  if (decl.io.builtIn == BuiltIn::SubgroupSize && isForOpenGl(ctx_.shader) &&
      decl.storage == spv::StorageClass::UniformConstant) {
    decl.storage = spv::StorageClass::Input;
    decl.set = decl.binding = decl.io.location = kNone;
    listed = true;
  }
  bool isIo = decl.storage == spv::StorageClass::Input || decl.storage == spv::StorageClass::Output;
  if (!listed && (isIo || ctx_.module.version() >= 0x00010400))
    ctx_.warn(inst, "the entry point uses ", ctx_.describe(id),
              " but does not list it in its interface");
  Mode mode = isIo ? Mode::ShaderIn : Types::modeOf(decl.storage, decl.pointee);
  if (!isDescriptor(mode) && (decl.set & decl.binding) != kNone)
    ctx_.warn(inst, "DescriptorSet and Binding on ", ctx_.describe(id),
              " are ignored: a variable of storage class ", spv::name(decl.storage),
              " is not a descriptor");
  // An initializer that is a variable could lead from one to the next without end, so it waits.
  if (decl.initializer && !ctx_.values.isDefined(decl.initializer)) {
    initialized_.push(ctx_.module.offsetOf(inst));
    decl.initializer = 0;
  }
  ctx_.values.defineGlobal(id, isIo ? interface_.declare(decl) : declareWhole(decl, mode),
                           *decl.pointer, decl.access);
  ctx_.builder.setWordOffset(resume);
}

Part Variables::declareWhole(const VariableDecl &decl, Mode mode) {
  Variable *variable =
      ctx_.shader.createVariable(mode, typeOf(decl, mode), ctx_.module.paddedName(decl.id));
  variable->setAccess(decl.access);
  variable->setRelaxedPrecision(decl.relaxedPrecision);
  variable->io().builtIn = decl.io.builtIn;
  if (mode == Mode::TileImage)
    variable->io().location = decl.io.location;
  if (mode == Mode::AtomicCounter && decl.io.xfbOffset != kNone)
    variable->setOffset(decl.io.xfbOffset);
  if (isForOpenGl(ctx_.shader) && (mode == Mode::Uniform || mode == Mode::Image))
    variable->io().location = decl.io.location;
  else if (decl.io.location != kNone && (isDescriptor(mode) || mode == Mode::PushConst))
    ctx_.warn(decl.inst, "the Location of ", ctx_.describe(decl.id),
              " is ignored: it is no input or output");
  if (mode == Mode::Shared && !hasExecutionMode(ctx_.stage(), ExecutionMode::LocalSize))
    ctx_.warn(decl.inst, ctx_.describe(decl.id), " has storage class Workgroup, and a ",
              ctx_.stage(), " shader has no workgroup (VUID-StandaloneSpirv-None-04645)");
  if (uint32_t bank = mode == Mode::PushConst ? placement(ctx_, decl, spv::Decoration::BankNV) : 0)
    variable->setBinding(0, bank);
  if (isDescriptor(mode) && !isHeap(decl))
    bind(decl, *variable);
  if (decl.initializer && !initialize(ctx_, *variable, initializerOf(ctx_, decl), *decl.pointee))
    initialized_.push(ctx_.module.offsetOf(decl.inst));
  return makeNode(ctx_, decl, variable);
}

const Type *Variables::typeOf(const VariableDecl &decl, Mode mode) {
  if (!decl.pointee) {
    if (!isHeap(decl))
      fail("the variable ", ctx_.describe(decl.id), " needs a data type");
    return ctx_.shader.types().opaque(TypeKind::Void);
  }
  const SpvType &type = *decl.pointee, &inner = type.withoutArrays();
  if (mode == Mode::Uniform || mode == Mode::Image || mode == Mode::TileImage) {
    bool canBeLoose = mode == Mode::Uniform && !inner.block &&
                      (inner.isTree() || inner.shape.number != Number::None);
    if (!inner.is(Kind::Handle) && !isHeap(decl) && !(canBeLoose && isForOpenGl(ctx_.shader)))
      fail(ctx_.describe(decl.id),
           " must be an image, a sampler or an acceleration structure, or an array of them",
           canBeLoose ? kTryOpenGl : "");
  } else if (mode == Mode::Ubo || mode == Mode::Ssbo || mode == Mode::PushConst ||
             mode == Mode::ShaderRecord) {
    if (!inner.block || (&inner != &type && !isDescriptor(mode)))
      fail(ctx_.describe(decl.id), " must be a Block struct, or for a buffer an array of them");
    if (&inner != &type && &inner != type.element && !isForOpenGl(ctx_.shader))
      fail(ctx_.describe(decl.id), " must be a Block struct, or for a buffer an array of them",
           kTryOpenGl);
    // The elements of such an array are descriptors, so a stride means nothing on it.
    if (&inner != &type && type.stride)
      ctx_.warn(decl.inst, "the ArrayStride of ", ctx_.describe(decl.id),
                " is ignored: it is an array of descriptors");
    if (mode == Mode::PushConst)
      return pushConstantsOf(decl);
    return arrayedLike(ctx_, type, ctx_.types.ir(inner, Flavor::LaidOut));
  } else if (mode == Mode::Shared && !inner.block) {
    return ctx_.types.ir(type);
  }
  return ctx_.types.ir(type, mode);
}

const Type *Variables::pushConstantsOf(const VariableDecl &decl) {
  if (!placement(ctx_, decl, spv::Decoration::BankNV) && std::exchange(hasPushConstants_, true) &&
      !ctx_.capabilities.has(spv::Capability::PushConstantBanksNV))
    ctx_.warn(decl.inst, ctx_.describe(decl.id),
              " is a second PushConstant block of the entry point; both read the same bytes");
  const Type *block = ctx_.types.ir(*decl.pointee, Flavor::LaidOut);
  uint32_t shift = placement(ctx_, decl, spv::Decoration::MemberOffsetNV);
  if (!shift)
    return block;
  ctx_.values.expand(block->length());
  std::span<Member> members = ctx_.scratch.copy(block->members());
  for (Member &member : members) {
    if (member.offset >= kNone - shift)
      fail("the MemberOffsetNV of ", ctx_.describe(decl.id), " is too large");
    member.offset += shift;
  }
  return ctx_.shader.types().structure(block->name(), members, true);
}

void Variables::bind(const VariableDecl &decl, Variable &variable) {
  if (isForOpenGl(ctx_.shader))
    return bindForOpenGl(decl, variable);
  if (decl.set == kNone || decl.binding == kNone)
    fail("the descriptor ", ctx_.describe(decl.id), " has no ",
         decl.set == kNone ? "DescriptorSet" : "Binding",
         ", which must decorate the variable itself", decl.set == kNone ? kTryOpenGl : "");
  variable.setBinding(decl.set, decl.binding);
  variable.setInputAttachmentIndex(decl.inputAttachmentIndex);
}

// OpenGL has one set. A uniform that is only numbers has no binding, and one with no Binding gets
// its unit from the API.
void Variables::bindForOpenGl(const VariableDecl &decl, Variable &variable) {
  if (decl.set != kNone && decl.set != 0)
    ctx_.warn(decl.inst, "the DescriptorSet of ", ctx_.describe(decl.id),
              " is ignored: in OpenGL it must be 0");
  bool isUniform = variable.mode() == Mode::Uniform || variable.mode() == Mode::Image;
  if (!isUniform && decl.binding == kNone)
    fail(ctx_.describe(decl.id), " has no Binding, which a block or an atomic counter needs");
  if (decl.binding != kNone && !(isUniform && variable.type()->isPlainData()))
    variable.setBinding(0, decl.binding);
}

void Variables::declareLocal(Instruction inst) {
  VariableDecl decl(ctx_, inst);
  if (decl.storage != spv::StorageClass::Function || !decl.pointee)
    fail("a variable in a function must have a type, and storage class Function");
  if (ctx_.isKernel()) {
    Flags<Access> access = decl.access & Access::Volatile;
    DerefInstr *deref = ctx_.kernel.declareLocal(decl.id, *decl.pointee, access);
    if (decl.initializer)
      storeInitializer(ctx_, decl, {.deref = deref});
    return ctx_.values.defineAs(inst, *decl.pointer, deref, access);
  }
  DerefInstr *deref = ctx_.prologue.local(ctx_.types.ir(*decl.pointee, Mode::FunctionTemp),
                                          ctx_.module.paddedName(decl.id));
  Variable &variable = *deref->variable();
  variable.setAccess(decl.access & Access::Volatile);
  variable.setRelaxedPrecision(decl.relaxedPrecision);
  if (decl.initializer && !ctx_.tables.copy(deref, decl.initializer) &&
      !initialize(ctx_, variable, initializerOf(ctx_, decl), *decl.pointee))
    storeInitializer(ctx_, decl, {.deref = deref});
  ctx_.values.defineAs(inst, *decl.pointer, deref, variable.access());
}

void Variables::storeLateInitializers() {
  // Storing one may declare another.
  for (size_t i = 0; i < initialized_.size(); ++i) { // NOLINT(modernize-loop-convert)
    Instruction inst = ctx_.module.at(initialized_[i]);
    ctx_.visit(inst);
    VariableDecl decl(ctx_, inst);
    if (ctx_.isKernel())
      store(ctx_, pointerOperand(ctx_, inst, 1), ctx_.kernel.builtIn(decl), *decl.pointee);
    else
      storeInitializer(ctx_, decl, pointerOperand(ctx_, inst, 1));
  }
}

uint32_t Variables::findByLocation(spv::StorageClass storage, uint32_t location) const {
  ctx_.values.expand(payloads_.size());
  for (uint32_t offset : payloads_)
    if (VariableDecl decl(ctx_, ctx_.module.at(offset));
        decl.storage == storage && decl.io.location == location)
      return decl.id;
  fail("no variable of storage class ", spv::name(storage), " has Location ", location);
}

} // namespace spirnir::translator
