#include "translate/flow/Functions.h"
#include "translate/memory/Pointers.h"
#include "translate/ops/CooperativeMatrices.h"
#include "translate/values/Walk.h"
#include "verify/Verifier.h"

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

/// An image or a sampler comes back as a pointer to its descriptor.
const Type *resultSlotType(Context &ctx, const SpvType &result) {
  return result.is(Kind::Handle)
             ? ctx.shader.types().pointer(ctx.types.modeOf(result), result.simple())
             : ctx.types.ir(result);
}

Hint inlineHint(uint32_t control) {
  return control & spv::FunctionControl::DontInline ? Hint::Never
         : control & spv::FunctionControl::Inline   ? Hint::Always
                                                    : Hint::None;
}

} // namespace

Functions::Functions(Context &ctx)
    : ctx_(ctx), translated_(ctx.scratch.filled<Function *>(ctx.module.functions().size())),
      queue_(ctx.scratch), arguments_(ctx.scratch) {}

const SpvType &Functions::typeOf(const FunctionInfo &info) const {
  Instruction inst = ctx_.module.at(info.start);
  const SpvType &type = ctx_.types[inst[3]];
  if (!type.is(Kind::Function) || type.element != &ctx_.types.result(inst))
    fail("the type of the function ", ctx_.describe(inst[1]),
         " must be a function type with its result");
  if (info.firstBlock == info.endOfBlocks)
    fail("the function ", ctx_.describe(inst[1]), " has no body, and linking is not supported");
  return type;
}

void Functions::requireEntryPoint(uint32_t entryId) {
  uint32_t entry = ctx_.module.functionIndex(entryId);
  const SpvType &type = typeOf(ctx_.module.functions()[entry]);
  if (type.length != 0 || !type.element->is(Kind::Void))
    fail("the entry point ", ctx_.describe(entryId), " must take nothing and return void");
  if (!ctx_.module.calls().empty())
    refuseRecursion(entry);
  translated_[entry] = &ctx_.builder.function();
  entry_ = entry;
}

void Functions::refuseRecursion(uint32_t entryIndex) {
  enum class State : uint8_t { Unseen, Active, Done };
  struct Visit {
    uint32_t function, nextCall;
  };
  std::span<const FunctionInfo> functions = ctx_.module.functions();
  std::span<State> states = ctx_.scratch.filled<State>(functions.size());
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

Function *Functions::require(uint32_t id) {
  uint32_t index = ctx_.module.functionIndex(id);
  if (translated_[index])
    return translated_[index];
  const FunctionInfo &info = ctx_.module.functions()[index];
  const SpvType &type = typeOf(info);
  ctx_.values.expand(type.length);
  ArenaVector<Param> params(ctx_.scratch);
  if (!type.element->is(Kind::Void))
    params.push({.pointee = resultSlotType(ctx_, *type.element)});
  for (uint32_t i = 0; i < type.length; ++i)
    flattenType(ctx_, *type.members[i],
                [&](const SpvType &leaf) { params.push(parameterFor(ctx_, leaf)); });
  Function *function = ctx_.shader.createFunction(ctx_.module.name(id), params.from(0));
  function->setHint(inlineHint(ctx_.module.at(info.start)[2]));
  queue_.push(index);
  return translated_[index] = function;
}

const FunctionInfo *Functions::enterNext() {
  if (numEntered_ > queue_.size())
    return nullptr;
  uint32_t index = numEntered_ ? queue_[numEntered_ - 1] : entry_;
  ++numEntered_;
  const FunctionInfo &info = ctx_.module.functions()[index];
  ctx_.enterFunction(*translated_[index]);
  ctx_.builder.setWordOffset(info.start);
  checkDecorations(ctx_, ctx_.module.at(info.start)[1], site::Function);
  defineParameters(info, typeOf(info));
  return &info;
}

Instr *Functions::loadParameter(uint32_t position) {
  const Param &param = ctx_.builder.function().params()[position];
  Instr *value = ctx_.builder.intrinsic(Intrinsic::load_param, {}, {position}, param.bitSize,
                                        param.numComponents);
  return param.pointee ? ctx_.builder.derefCast(value, param.mode, param.pointee) : value;
}

void Functions::defineParameters(const FunctionInfo &info, const SpvType &type) {
  uint32_t position = 0, count = 0;
  resultType_ = type.element;
  result_ = resultType_->is(Kind::Void) ? nullptr : cast<DerefInstr>(loadParameter(position++));
  uint32_t end = ctx_.module.blocks()[info.firstBlock].label;
  for (uint32_t offset = info.start; offset < end; offset = ctx_.module.after(offset)) {
    Instruction inst = ctx_.module.at(offset);
    if (inst.op() != Op::FunctionParameter)
      continue;
    ctx_.builder.setWordOffset(offset);
    if (count == type.length || type.members[count] != &ctx_.types.result(inst))
      fail("the parameter ", ctx_.describe(inst[1]), " does not match the function's type");
    ++count;
    const SpvType &declared = ctx_.types.result(inst);
    ctx_.values.result.read(ctx_.module.decorations(inst[1]), site::Parameter);
    Part value =
        buildValue(ctx_, declared, [&](const SpvType &) { return loadParameter(position++); });
    if (declared.is(Kind::Pointer))
      definePointer(ctx_, inst, {.deref = cast<DerefInstr>(ctx_.values.leaf(value, declared))});
    else
      ctx_.values.define(inst, value);
    ctx_.values.result.clear();
  }
  if (count != type.length)
    fail("the function has ", counted(count, "parameter"), ", and its type ", type.length);
}

/// An image may come out of a combined image, and a pointer may be untyped; a cast says so.
Instr *Functions::asArgument(Instr *value, const Param &param) {
  auto *deref = dyn_cast<DerefInstr>(value);
  if (!param.pointee || (deref->type() == param.pointee && deref->mode() == param.mode))
    return value;
  bool losesLayout = deref->type()->hasLayout() && !param.pointee->is(TypeKind::Void);
  if (deref->mode() != param.mode || losesLayout)
    fail("a pointer into ", deref->mode(),
         " memory does not fit the mode or the layout of its parameter");
  return ctx_.builder.derefCast(deref, param.mode, param.pointee);
}

void Functions::translateCall(Instruction inst) {
  Function *callee = require(inst[2]);
  const SpvType &type = typeOf(ctx_.module.functions()[ctx_.module.functionIndex(inst[2])]);
  if (inst.numOperands() - 3 != type.length ||
      !ctx_.types.match(ctx_.types.result(inst), *type.element))
    fail("the call does not match the type of ", ctx_.describe(inst[2]));
  std::span<const Param> params = callee->params();
  arguments_.clear();
  DerefInstr *result =
      type.element->is(Kind::Void) ? nullptr : ctx_.prologue.local(params[0].pointee, "return_tmp");
  if (result)
    arguments_.push(result);
  for (uint32_t i = 0; i < type.length; ++i)
    flattenValue(ctx_, *type.members[i], ctx_.values.ofType(inst, 3 + i, *type.members[i]),
                 [&](Instr *leaf, const SpvType &) {
                   arguments_.push(asArgument(leaf, params[arguments_.size()]));
                 });
  ctx_.builder.call(callee, arguments_.from(0));
  if (type.element->is(Kind::Handle))
    ctx_.values.define(inst, ctx_.builder.load(result));
  else if (result)
    ctx_.values.define(inst, load(ctx_, {.deref = result}, *type.element));
}

void Functions::storeResult(Instruction inst) {
  if ((inst.op() == Op::ReturnValue) != (result_ != nullptr))
    fail(result_ ? "this function must return a value" : "this function returns void");
  if (!result_)
    return;
  Part value = ctx_.values.ofType(inst, 0, *resultType_);
  if (resultType_->is(Kind::Handle))
    ctx_.builder.store(result_, ctx_.values.leaf(value, *resultType_));
  else
    store(ctx_, {.deref = result_}, value, *resultType_);
}

} // namespace spirnir::translator
