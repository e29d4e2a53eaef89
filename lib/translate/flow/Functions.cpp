#include "translate/flow/Functions.h"
#include "translate/memory/Pointers.h"
#include "translate/ops/CooperativeMatrices.h"
#include "translate/values/Walk.h"
#include "verify/Verifier.h"

#include <algorithm>

namespace spirnir::translator {
namespace {

using Kind = SpvType::Kind;

Param parameterFor(Context &ctx, const SpvType &leaf) {
  if (!leaf.isLeaf())
    fail("a parameter cannot be of type ", ctx.describe(leaf.id));
  if (leaf.shape.number != Number::None || ctx.types.modeOf(leaf) == Mode::Global)
    return {.bitSize = leaf.shape.bitSize, .numComponents = leaf.shape.components};
  return {.pointee = ctx.types.pointee(leaf), .mode = ctx.types.modeOf(leaf)};
}

/// A matrix has its layout from the member that holds it, so no pointer type says what that is.
bool hasMatrixLayout(const Type *type) {
  type = type->withoutArrays();
  return (type->is(TypeKind::Matrix) || type->is(TypeKind::Vector)) && type->stride();
}

Hint inlineHint(uint32_t control) {
  return control & spv::FunctionControl::DontInline ? Hint::Never
         : control & spv::FunctionControl::Inline   ? Hint::Always
                                                    : Hint::None;
}

} // namespace

Functions::Functions(Context &ctx) : ctx_(ctx), queue_(ctx.scratch, 4), arguments_(ctx.scratch) {}

const SpvType &Functions::typeOf(const FunctionInfo &info) const {
  Instruction inst = ctx_.module.at(info.start);
  const SpvType &type = ctx_.types[inst[3]];
  if (!type.is(Kind::Function) || type.element != &ctx_.types.result(inst))
    fail("the type of the function ", ctx_.describe(inst[1]),
         " must be a function type with its result");
  if (info.firstBlock == info.endOfBlocks)
    failImport(ctx_, inst[1], "function");
  return type;
}

void Functions::requireEntryPoint(uint32_t entryId) {
  uint32_t entry = ctx_.module.functionIndex(entryId);
  const SpvType &type = typeOf(ctx_.module.functions()[entry]);
  if ((type.length != 0 && !ctx_.isKernel()) || !type.element->is(Kind::Void))
    fail("the entry point ", ctx_.describe(entryId),
         ctx_.isKernel() ? " must return void" : " must take nothing and return void");
  if (!ctx_.module.calls().empty())
    refuseRecursion(entry);
  queue_.push({&ctx_.builder.function(), &type, entry, 0});
}

void Functions::refuseRecursion(uint32_t entryIndex) {
  enum class State : uint8_t { Unseen, Active, Done };
  struct Visit {
    uint32_t function, nextCall;
  };
  std::span<const FunctionInfo> functions = ctx_.module.functions();
  IdTable<State> states = ctx_.makeTable<State>(functions.size());
  ArenaVector<Visit> stack(ctx_.scratch);
  auto enter = [&](uint32_t function) {
    states[function] = State::Active;
    stack.push({function, functions[function].firstCall});
  };
  for (enter(entryIndex); !stack.empty();) {
    Visit &visit = stack.back();
    if (visit.nextCall == functions[visit.function].endOfCalls) {
      states[stack.pop().function] = State::Done;
      continue;
    }
    Instruction call = ctx_.module.at(ctx_.module.calls()[visit.nextCall++]);
    ctx_.visit(call);
    uint32_t id = call.op() == Op::FunctionCall ? call[2] : callbackOf(ctx_, call);
    if (!id)
      continue;
    uint32_t callee = ctx_.module.functionIndex(id);
    if (states[callee] == State::Active)
      fail("the call of ", ctx_.describe(id), " is recursive, which a shader must not be");
    if (states[callee] == State::Unseen)
      enter(callee);
  }
}

std::span<const Param> Functions::signatureOf(uint32_t index) {
  Callee &callee = callees_.at(index, ctx_.scratch);
  if (!std::exchange(callee.hasSignature, true)) {
    const SpvType &type = typeOf(ctx_.module.functions()[index]);
    ctx_.values.expand(type.length);
    ArenaVector<Param> params(ctx_.scratch);
    if (!type.element->is(Kind::Void))
      params.push({.pointee = ctx_.types.ir(*type.element, Mode::FunctionTemp)});
    for (uint32_t i = 0; i < type.length; ++i)
      flattenType(ctx_, *type.members[i],
                  [&](const SpvType &leaf) { params.push(parameterFor(ctx_, leaf)); });
    callee.signature = params.from(0);
  }
  return callee.signature;
}

Function *Functions::instantiate(uint32_t index, std::span<const Param> params) {
  const FunctionInfo &info = ctx_.module.functions()[index];
  uint32_t &latest = callees_.at(index, ctx_.scratch).latestInstance;
  for (uint32_t at = latest; at; at = queue_[at].previous) {
    if (std::ranges::equal(params, queue_[at].function->params(), {}, &Param::pointee,
                           &Param::pointee))
      return queue_[at].function;
    ctx_.values.expand(params.size());
  }
  if (latest)
    ctx_.values.expand(info.end - info.start);
  Instruction inst = ctx_.module.at(info.start);
  Function *function = ctx_.shader.createFunction(ctx_.module.name(inst[1]), params);
  function->setHint(inlineHint(inst[2]));
  queue_.push({function, &typeOf(info), index,
               std::exchange(latest, static_cast<uint32_t>(queue_.size()))});
  return function;
}

Function *Functions::require(uint32_t id) {
  uint32_t index = ctx_.module.functionIndex(id);
  return instantiate(index, signatureOf(index));
}

const FunctionInfo *Functions::enterNext() {
  if (numEntered_ == queue_.size())
    return nullptr;
  Instance next = queue_[numEntered_++];
  const FunctionInfo &info = ctx_.module.functions()[next.index];
  ctx_.enterFunction(*next.function);
  ctx_.builder.setWordOffset(info.start);
  if (uint32_t id = ctx_.module.at(info.start).result(); ctx_.module.decorationsOfResult(id))
    checkDecorations(ctx_, id, site::Function);
  defineParameters(info, *next.type);
  return &info;
}

Instr *Functions::loadParameter(uint32_t position) {
  const Param &param = ctx_.builder.function().params()[position];
  Instr *value = ctx_.builder.intrinsic(Intrinsic::load_param, {}, {position}, param.bitSize,
                                        param.numComponents);
  if (!param.pointee)
    return value;
  ctx_.qualifiers.noteCast(param.mode);
  return ctx_.builder.derefCast(value, param.mode, param.pointee);
}

void Functions::defineParameters(const FunctionInfo &info, const SpvType &type) {
  uint32_t position = 0;
  resultType_ = type.element;
  result_ = resultType_->is(Kind::Void) ? nullptr : cast<DerefInstr>(loadParameter(position++));
  uint32_t end = ctx_.module.blocks()[info.firstBlock].label;
  if (type.length == 0 && end == ctx_.module.after(info.start) && !ctx_.isKernel())
    return;
  ArenaVector<Instruction> parameters(ctx_.scratch);
  for (uint32_t offset = info.start; offset < end; offset = ctx_.module.after(offset))
    if (Instruction inst = ctx_.module.at(offset); inst.op() == Op::FunctionParameter) {
      ctx_.builder.setWordOffset(offset);
      if (parameters.size() == type.length ||
          type.members[parameters.size()] != &ctx_.types.result(inst))
        fail("the parameter ", ctx_.describe(inst[1]), " does not match the function's type");
      parameters.push(inst);
    }
  if (parameters.size() != type.length)
    fail("the function has ", counted(parameters.size(), "parameter"), ", and its type ",
         type.length);
  bool areArguments = ctx_.isKernel() && numEntered_ == 1;
  if (areArguments)
    ctx_.kernel.declareArguments(parameters.from(0));
  for (uint32_t i = 0; i < type.length; ++i) {
    Instruction inst = parameters[i];
    ctx_.visit(inst);
    ctx_.values.result.read(ctx_.module.decorations(inst[1]), site::Parameter);
    defineParameter(inst, areArguments ? ctx_.kernel.argument(i, inst)
                                       : buildValue(ctx_, *type.members[i], [&](const SpvType &) {
                                           return loadParameter(position++);
                                         }));
    ctx_.values.result.clear();
  }
}

void Functions::defineParameter(Instruction inst, Part value) {
  const SpvType &type = ctx_.types.result(inst);
  if (type.is(Kind::Handle))
    return ctx_.values.define(inst, value, ownQualifiers(ctx_, inst, value.instr()));
  if (!type.is(Kind::Pointer))
    return ctx_.values.define(inst, value);
  auto *deref = cast<DerefInstr>(ctx_.values.leaf(value, type));
  // The function may change what it is given by value, and its caller must not see that.
  if (ctx_.isKernel() && type.element &&
      hasAttribute(ctx_, inst[1], spv::FunctionParameterAttribute::ByVal)) {
    DerefInstr *copy = ctx_.kernel.declareLocal(inst[1], *type.element);
    checkInstr(*ctx_.builder.intrinsic(Intrinsic::copy_deref, {copy, deref}),
               ctx_.builder.function());
    deref = copy;
  }
  definePointer(ctx_, inst, {.deref = deref});
}

/// An image may come out of a combined image, and a pointer may be untyped; a cast says so.
Instr *Functions::asArgument(Instr *value, const Param &param) {
  auto *deref = dyn_cast<DerefInstr>(value);
  if (!param.pointee || (deref->type() == param.pointee && deref->mode() == param.mode))
    return value;
  bool losesLayout = deref->type()->hasLayout() && !param.pointee->is(TypeKind::Void);
  if (!ctx_.isKernel() && (deref->mode() != param.mode || losesLayout))
    fail("a pointer into ", deref->mode(),
         " memory does not fit the mode or the layout of its parameter");
  return ctx_.builder.derefCast(deref, param.mode, param.pointee);
}

void Functions::translateCall(Instruction inst) {
  uint32_t index = ctx_.module.functionIndex(inst[2]);
  std::span<const Param> params = signatureOf(index);
  const SpvType &type = typeOf(ctx_.module.functions()[index]);
  if (inst.numOperands() - 3 != type.length ||
      !ctx_.types.match(ctx_.types.result(inst), *type.element))
    fail("the call does not match the type of ", ctx_.describe(inst[2]));
  std::span<Param> ownParams;
  arguments_.clear();
  DerefInstr *result =
      type.element->is(Kind::Void) ? nullptr : ctx_.prologue.local(params[0].pointee, "return_tmp");
  if (result)
    arguments_.push(result);
  for (uint32_t i = 0; i < type.length; ++i)
    flattenValue(ctx_, *type.members[i], ctx_.values.ofType(inst, 3 + i, *type.members[i]),
                 [&](Instr *leaf, const SpvType &declared) {
                   auto *deref = dyn_cast<DerefInstr>(leaf);
                   if (deref && hasMatrixLayout(deref->type()) && declared.element &&
                       canCopy(deref->type(), ctx_.types.pointee(declared))) {
                     if (ownParams.empty())
                       params = ownParams = ctx_.scratch.copy(params);
                     ownParams[arguments_.size()] = {.pointee = deref->type(),
                                                     .mode = deref->mode()};
                   }
                   arguments_.push(asArgument(leaf, params[arguments_.size()]));
                 });
  ctx_.builder.call(instantiate(index, params), arguments_.from(0));
  if (result)
    ctx_.values.define(inst, load(ctx_, {.deref = result}, *type.element));
}

void Functions::storeResult(Instruction inst) {
  if ((inst.op() == Op::ReturnValue) != (result_ != nullptr))
    fail(result_ ? "this function must return a value" : "this function returns void");
  if (!result_)
    return;
  store(ctx_, {.deref = result_}, ctx_.values.ofType(inst, 0, *resultType_), *resultType_);
}

} // namespace spirnir::translator
