#include "translate/interface/Kernel.h"
#include "ir/Kernels.h"
#include "ir/MemoryLayout.h"
#include "translate/memory/Pointers.h"

#include <algorithm>
#include <array>
#include <llvm/Support/MathExtras.h>

namespace spirnir::translator {

namespace {

using Attribute = spv::FunctionParameterAttribute;
using spv::StorageClass;

ArgumentKind kindOfArgument(Context &ctx, Instruction parameter) {
  const SpvType &type = ctx.types.result(parameter);
  if (type.is(SpvType::Kind::Handle))
    return type.simple()->is(TypeKind::Sampler) ? ArgumentKind::Sampler : ArgumentKind::Image;
  if (!type.is(SpvType::Kind::Pointer) || (type.storage == StorageClass::Function && type.element &&
                                           hasAttribute(ctx, parameter[1], Attribute::ByVal)))
    return ArgumentKind::Value;
  switch (type.storage) {
  case StorageClass::CrossWorkgroup: return ArgumentKind::Global;
  case StorageClass::UniformConstant: return ArgumentKind::Constant;
  case StorageClass::Workgroup: return ArgumentKind::Local;
  default:
    fail("the argument ", ctx.describe(parameter[1]), " cannot point to storage class ",
         spv::describe(type.storage));
  }
}

bool isImported(Context &ctx, uint32_t id) {
  const Decoration *linkage = ctx.module.findDecoration(id, spv::Decoration::LinkageAttributes);
  return linkage && linkage->inst.as<spv::LinkageType>(linkage->inst.numOperands() - 1) ==
                        spv::LinkageType::Import;
}

} // namespace

bool hasAttribute(Context &ctx, uint32_t id, Attribute attribute) {
  for (const Decoration *at = ctx.module.decorations(id); at; at = at->next)
    if (at->kind() == spv::Decoration::FuncParamAttr &&
        static_cast<Attribute>(at->operand()) == attribute)
      return true;
  return false;
}

void failImport(Context &ctx, uint32_t id, const char *what) {
  const Decoration *linkage = ctx.module.findDecoration(id, spv::Decoration::LinkageAttributes);
  if (!linkage)
    fail("the ", what, " ", ctx.describe(id), " has no body, and linking is not supported");
  fail("the ", what, " \"", linkage->inst.string(linkage->firstOperand), "\" (%", id,
       ") is imported and never defined; link the module first");
}

Kernel::Kernel(Context &ctx)
    : ctx_(ctx), arguments_(ctx.scratch), samplers_(ctx.scratch), strings_(ctx.scratch) {}

// Code may touch the padding: a vector of three is often moved as one of four. And whoever places a
// variable aligns it as far as its size allows.
const Type *Kernel::storageFor(uint32_t id, const SpvType &type) {
  const Type *own = ctx_.types.ir(type, Flavor::LaidOut);
  const Decoration *given = ctx_.module.findDecoration(id, spv::Decoration::Alignment);
  uint32_t alignment = given ? std::clamp(given->operand(), 1U, kLargestKernelAlignment) : 1;
  uint64_t size = llvm::alignTo(ctx_.types.extentOf(type).size, alignment);
  if (!own->isPlainData())
    fail("a kernel's memory cannot hold the type ", ctx_.describe(type.id));
  if (size <= MemoryLayout(ctx_.scratch).size(own))
    return own;
  const Member members[] = {{.name = "value", .type = own, .offset = 0},
                            {.name = "padding",
                             .type = Type::get(ScalarKind::Uint, 8),
                             .offset = static_cast<uint32_t>(size - 1)}};
  return ctx_.shader.types().structure("padded", members);
}

VariableNode *Kernel::addVariable(Mode mode, const Type *type, std::string_view name) {
  auto *node = ctx_.scratch.make<VariableNode>();
  node->variable = ctx_.shader.createVariable(mode, type, name);
  node->offset = ctx_.builder.wordOffset();
  return node;
}

Part Kernel::declareGlobal(const VariableDecl &decl) {
  if (!decl.pointee)
    fail("the variable ", ctx_.describe(decl.id), " needs a data type");
  std::string_view name = ctx_.module.name(decl.id);
  const Type *own = ctx_.types.ir(*decl.pointee, Flavor::LaidOut);
  if (decl.storage == StorageClass::Input)
    return addVariable(Mode::ShaderTemp, own, name);
  if (isImported(ctx_, decl.id))
    failImport(ctx_, decl.id, "variable");
  Mode mode = decl.storage == StorageClass::UniformConstant ? Mode::Constant
                                                            : ctx_.types.modeOf(*decl.pointer);
  if (mode == Mode::Generic)
    fail("no variable can have storage class Generic");
  VariableNode *node = addVariable(mode, storageFor(decl.id, *decl.pointee), name);
  Variable &variable = *node->variable;
  node->isPadded = variable.type() != own;
  variable.setAccess(decl.access);

  bool isDefined = decl.initializer && ctx_.values.isDefined(decl.initializer);
  Part initializer = isDefined ? initializerOf(ctx_, decl) : Part::undef();
  const Constant *value = initializer.is(Node::Kind::Undef)
                              ? ctx_.shader.createZero()
                              : toConstant(ctx_, initializer, *decl.pointee);
  if (!value || (decl.initializer && !isDefined))
    fail("the initializer of ", ctx_.describe(decl.id),
         " holds the address of a variable, which is not supported");
  if (mode == Mode::Shared && !value->isZero())
    fail("a variable in local memory cannot have an initializer");
  if (node->isPadded && !value->isZero())
    value = ctx_.shader.createConstant(std::array{value, ctx_.shader.createZero()});
  if (mode != Mode::Shared || initializer.is(Node::Kind::Null))
    variable.setInitializer(value);
  return node;
}

DerefInstr *Kernel::declareLocal(uint32_t id, const SpvType &type, Flags<Access> access) {
  DerefInstr *deref = ctx_.prologue.local(storageFor(id, type), ctx_.module.name(id));
  deref->variable()->setAccess(access);
  return deref->type() == ctx_.types.ir(type, Flavor::LaidOut) ? deref
                                                               : ctx_.builder.derefStruct(deref, 0);
}

void Kernel::declareSampler(Instruction inst) {
  const SpvType &type = ctx_.types.result(inst);
  if (!ctx_.isKernel() || !type.is(SpvType::Kind::Handle) || !type.simple()->is(TypeKind::Sampler))
    fail("only a kernel may have a constant sampler, and its type is a sampler");
  if (inst.as<spv::SamplerAddressingMode>(2) > spv::SamplerAddressingMode::RepeatMirrored ||
      inst[3] > 1 || inst[4] > 1)
    fail("the addressing or filter mode of the sampler is not supported");
  VariableNode *node = addVariable(Mode::Uniform, type.simple(), ctx_.module.name(inst[1]));
  samplers_.push({node, inst[3] | inst[2] << 1 | 0x10U << inst[4]});
  ctx_.values.defineGlobal(inst[1], node, type);
}

uint32_t Kernel::addArgument(const char *name, ArgumentKind kind, Types::Extent extent) {
  uint64_t end = arguments_.empty() ? 0 : arguments_.back().offset + arguments_.back().size;
  uint64_t offset = llvm::alignTo(end, extent.alignment);
  if (offset + extent.size > INT32_MAX)
    fail("the arguments take 2 GiB or more");
  return arguments_.push({name, kind, static_cast<uint32_t>(offset), extent.size, extent.alignment})
      .offset;
}

void Kernel::declareArguments(std::span<const Instruction> parameters) {
  ArenaVector<Member> members(ctx_.scratch);
  for (Instruction parameter : parameters) {
    ctx_.visit(parameter);
    ArgumentKind kind = kindOfArgument(ctx_, parameter);
    const char *name = ctx_.scratch.copy(ctx_.module.name(parameter[1]));
    const SpvType &declared = ctx_.types.result(parameter);
    if (declared.is(SpvType::Kind::Handle)) {
      addArgument(name, kind, {0, 1});
      continue;
    }
    const SpvType &type = kind == ArgumentKind::Value && declared.is(SpvType::Kind::Pointer)
                              ? *declared.element
                              : declared;
    const Type *held = ctx_.types.ir(type, Flavor::LaidOut);
    if (!held->isPlainData() || held->bitSize() == 1 || (type.holds & SpvType::Descriptor))
      fail("an argument cannot be of type ", ctx_.describe(type.id));
    members.push(
        {.name = name, .type = held, .offset = addArgument(name, kind, ctx_.types.extentOf(type))});
  }
  if (!members.empty())
    block_ =
        addVariable(Mode::PushConst,
                    ctx_.shader.types().structure("Arguments", members.from(0), true), "arguments");
}

Part Kernel::argument(uint32_t index, Instruction parameter) {
  const SpvType &type = ctx_.types.result(parameter);
  ArgumentKind kind = arguments_[index].kind;
  Builder &b = ctx_.builder;
  if (type.is(SpvType::Kind::Handle)) {
    VariableNode *node =
        addVariable(ctx_.types.modeOf(type), type.simple(), arguments_[index].name);
    node->variable->setBinding(0, index);
    Instruction declared = ctx_.module.definition(type.id);
    if (declared.op() == Op::TypeImage && declared.has(8) &&
        declared.as<spv::AccessQualifier>(8) == spv::AccessQualifier::WriteOnly)
      node->variable->setAccess(Access::NonReadable);
    return ctx_.prologue.derefOf(*node);
  }
  DerefInstr *slot = b.derefStruct(ctx_.prologue.derefOf(*block_), numMembersRead_++);
  if (kind == ArgumentKind::Value && type.is(SpvType::Kind::Pointer))
    return slot;
  if (kind != ArgumentKind::Local)
    return load(ctx_, {.deref = slot}, type);
  if (!localMemory_)
    localMemory_ =
        addVariable(Mode::Shared, ctx_.shader.types().array(Type::get(ScalarKind::Uint, 8), 0, 1),
                    "local_arguments");
  Instr *offset = b.convert(b.load(slot), ScalarKind::Uint, ScalarKind::Uint, 32);
  return b.derefCast(b.derefArray(ctx_.prologue.derefOf(*localMemory_), offset), Mode::Shared,
                     ctx_.types.pointee(type), kLargestKernelAlignment);
}

Instr *Kernel::printfBuffer() {
  unsigned bits = addressBits(ctx_.shader);
  if (!printfBlock_) {
    const Member address{.name = "address",
                         .type = Type::get(ScalarKind::Uint, bits),
                         .offset =
                             addArgument("", ArgumentKind::PrintfBuffer, {bits / 8, bits / 8})};
    printfBlock_ = addVariable(Mode::PushConst,
                               ctx_.shader.types().structure("PrintfBuffer", {&address, 1}, true),
                               "printf_buffer");
  }
  Builder &b = ctx_.builder;
  return b.convert(b.load(b.derefStruct(ctx_.prologue.derefOf(*printfBlock_), 0)), ScalarKind::Uint,
                   ScalarKind::Uint, kPointerBits);
}

uint32_t Kernel::printfString(const Variable &variable, uint32_t offset, std::string_view text) {
  uint32_t &known = stringIndices_.at(variable.index(), ctx_.scratch).at(offset, ctx_.scratch);
  if (!known) {
    strings_.push(ctx_.scratch.copy(text));
    known = static_cast<uint32_t>(strings_.size());
  }
  return known - 1;
}

void Kernel::finish() {
  std::optional<KernelArgument> last =
      printfBlock_ ? std::optional(arguments_.pop()) : std::nullopt;
  for (auto [node, state] : samplers_) {
    if (!node->deref) {
      ctx_.shader.variables().remove(node->variable);
      continue;
    }
    node->variable->setBinding(0, static_cast<uint32_t>(arguments_.size()));
    addArgument("", ArgumentKind::InlineSampler, {0, 1});
    arguments_.back().samplerState = state;
  }
  if (last)
    arguments_.push(*last);
  ctx_.shader.setKernelArguments(arguments_.from(0));
  ctx_.shader.setPrintfStrings(strings_.from(0));
}

} // namespace spirnir::translator
