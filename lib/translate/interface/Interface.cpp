// Inputs and outputs. A block becomes one variable a member; a built-in gets the mode that its
// storage class and the stage give it; everything else needs a location.
#include "ir/BuiltIns.h"
#include "ir/MemoryLayout.h"
#include "ir/OpenGl.h"
#include "translate/Context.h"
#include "translate/interface/NvMesh.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <memory>

namespace spirnir::translator {
namespace {

using Kind = SpvType::Kind;

bool isOutput(const VariableDecl &decl) { return decl.storage == spv::StorageClass::Output; }

InterfaceInfo ioOf(const Member &member) { return member.io ? *member.io : InterfaceInfo(); }

bool hasBuiltIn(const Member &member) { return ioOf(member).builtIn != BuiltIn::None; }

/// Flags that the members of a block carry in place of its variable, and that decide its arraying.
Flags<IoFlag> flagsFromMembers(const Type *type) {
  Flags<IoFlag> flags;
  if (type->is(TypeKind::Struct))
    for (const Member &member : type->members())
      flags |= ioOf(member).flags & (IoFlag::Patch | IoFlag::PerPrimitive | IoFlag::PerVertex);
  return flags;
}

bool isArrayed(Stage stage, bool output, Flags<IoFlag> flags) {
  return Variable::isArrayed(stage, output ? Mode::ShaderOut : Mode::ShaderIn, flags);
}

const Type *inOneView(const Type *type, const InterfaceInfo &io) {
  return io.flags.has(IoFlag::PerView) && type->is(TypeKind::Array) ? type->element() : type;
}

/// Whether it stands once for all vertices, in a stage whose other variables are arrays of them.
bool isSingle(const VariableDecl &decl, Stage stage) {
  if (!isArrayed(stage, isOutput(decl), decl.io.flags))
    return false;
  bool isOptional = decl.io.flags.has(IoFlag::Passthrough) ||
                    (stage == Stage::TessCtrl && has(decl.io.builtIn, BuiltInTrait::PerPrimitive));
  return has(decl.io.builtIn, BuiltInTrait::Single) || (isOptional && !decl.pointee->isArray());
}

/// A member's own decorations, and its block variable's where it has none.
Qualifiers inherit(const Qualifiers &block, const Member &member) {
  Qualifiers merged{ioOf(member), block.access | member.access,
                    block.relaxedPrecision || member.relaxedPrecision};
  InterfaceInfo &io = merged.io;
  io.flags |= block.io.flags;
  if (io.interpolation == Interpolation::Smooth)
    io.interpolation = block.io.interpolation;
  io.stream = std::max(io.stream, block.io.stream);
  io.index = std::max(io.index, block.io.index);
  if (io.xfbBuffer == kNone)
    io.xfbBuffer = block.io.xfbBuffer;
  if (io.xfbStride == kNone)
    io.xfbStride = block.io.xfbStride;
  return merged;
}

/// An Offset on a block captures all its members, tightly packed. Gives the end of this one.
uint64_t capture(Context &ctx, InterfaceInfo &io, const Type *type, uint64_t start) {
  MemoryLayout layout(ctx.scratch);
  if (io.xfbOffset == kNone) {
    start = llvm::alignTo(start, layout.alignment(type));
    if (start >= kNone)
      fail("the block is too large for transform feedback");
    io.xfbOffset = static_cast<uint32_t>(start);
  }
  return io.xfbOffset + layout.size(type);
}

spv::BuiltIn inSpirv(BuiltIn builtIn) {
  switch (builtIn) {
#define SPIRNIR_BUILT_IN(id, ...)                                                                  \
  case BuiltIn::id: return spv::BuiltIn::id;
#include "spirnir/BuiltIns.def"
  default: return spv::BuiltIn::Position;
  }
}

} // namespace

Interface::Interface(Context &ctx)
    : ctx_(ctx), builtIns_(ctx.scratch, 8), located_(ctx.scratch, 8) {}

Part Interface::declare(const VariableDecl &decl) {
  if (!decl.pointee)
    fail("the input or output ", ctx_.describe(decl.id), " needs a type");
  if ((Stage::Task | Stage::Mesh).has(ctx_.stage()) && isPerTask(ctx_, decl))
    return declarePerTask(ctx_, decl);
  if (isSingle(decl, ctx_.stage()))
    return declareSingle(decl);
  const SpvType &inner = decl.pointee->withoutArrays();
  return inner.is(Kind::Struct) ? declareStruct(decl, inner) : declareWhole(decl, decl);
}

Part Interface::declareSingle(const VariableDecl &decl) {
  VariableDecl single = decl;
  single.io.flags |= IoFlag::Single;
  return declare(single);
}

Part Interface::declareStruct(const VariableDecl &decl, const SpvType &inner) {
  const Type *structure = ctx_.types.ir(inner, Flavor::Interface);
  bool arrayed =
      isArrayed(ctx_.stage(), isOutput(decl), decl.io.flags | flagsFromMembers(structure));
  bool holdsBuiltIns = std::ranges::any_of(structure->members(), hasBuiltIn);
  if (holdsBuiltIns && decl.pointee == &inner)
    arrayed = false; // Such members as InvocationId have no vertices; any other is refused later.
  const SpvType *block = arrayed ? decl.pointee->element : decl.pointee;
  if (block == &inner && (inner.block || holdsBuiltIns))
    return splitBlock(decl, inner, arrayed);
  if (holdsBuiltIns)
    fail("the block of built-ins ", ctx_.describe(decl.id),
         arrayed ? " must be one array" : " cannot be an array", " in a ", ctx_.stage(), " shader");
  Qualifiers qualifiers = decl;
  qualifiers.io.flags |= flagsFromMembers(structure);
  if (inner.block && inner.length && decl.io.location == kNone)
    qualifiers.io.location = ioOf(structure->members()[0]).location;
  return declareWhole(decl, qualifiers);
}

// Nearly every input and output comes this way. What is rare is marked not to be inlined.
[[gnu::flatten]] Part Interface::declareWhole(const VariableDecl &decl,
                                              const Qualifiers &qualifiers) {
  const Type *type = ctx_.types.ir(*decl.pointee, Flavor::Interface);
  VariableNode *node = add(decl, qualifiers, type, ctx_.module.paddedName(decl.id));
  if (decl.initializer)
    initializeOutput(decl, *node->variable, initializerOf(ctx_, decl), *decl.pointee);
  return node;
}

Part Interface::splitBlock(const VariableDecl &decl, const SpvType &block, bool arrayed) {
  std::span<const Member> members = ctx_.types.ir(block, Flavor::Interface)->members();
  ctx_.values.expand(members.size());
  auto *split = ctx_.scratch.make<SplitBlock>(
      SplitBlock{ctx_.scratch.uninitialized<VariableNode *>(members.size()), arrayed});
  uint64_t next = decl.io.location;
  uint64_t nextCaptured = decl.io.xfbOffset;
  bool warned = false;
  for (uint32_t i = 0; i < members.size(); ++i) {
    const Member &member = members[i];
    Qualifiers qualifiers = inherit(decl, member);
    uint32_t &location = qualifiers.io.location;
    if (location != kNone && decl.io.location != kNone && !std::exchange(warned, true))
      ctx_.warn(decl.inst, "both the block ", ctx_.describe(decl.id), " and its member ", i,
                " have a Location (VUID-StandaloneSpirv-Location-04918); the member's counts");
    bool follows = location == kNone && !hasBuiltIn(member);
    if (follows && next < kNone && decl.io.location == kNone && !std::exchange(warned, true))
      ctx_.warn(decl.inst, "neither the block ", ctx_.describe(decl.id), " nor its member ", i,
                " has a Location (VUID-StandaloneSpirv-Location-04919); it follows the "
                "member before");
    if (hasBuiltIn(member) != hasBuiltIn(members[0]) && !std::exchange(warned, true))
      ctx_.warn(decl.inst, "the block ", ctx_.describe(decl.id),
                " mixes BuiltIn members with others");
    if (follows)
      location = static_cast<uint32_t>(std::min<uint64_t>(next, kNone));
    if (!hasBuiltIn(member))
      next = uint64_t{location} + inOneView(member.type, qualifiers.io)->numLocations();
    if (decl.io.xfbOffset != kNone)
      nextCaptured = capture(ctx_, qualifiers.io, member.type, nextCaptured);

    const Type *type =
        arrayed ? ctx_.shader.types().array(member.type, decl.pointee->length) : member.type;
    split->members[i] = add(decl, qualifiers, type, member.name);
    if (decl.initializer)
      initializeMember(decl, *split->members[i]->variable, block, i);
  }
  auto *node = ctx_.scratch.make<PointerNode>();
  node->pointer = {.block = split, .access = decl.access};
  return node;
}

void Interface::initializeOutput(const VariableDecl &decl, Variable &variable, Part value,
                                 const SpvType &type) {
  if (!isOutput(decl) || !initialize(ctx_, variable, value, type))
    fail("only an output can have an initializer, and only a constant one");
}

void Interface::initializeMember(const VariableDecl &decl, Variable &variable, const SpvType &block,
                                 uint32_t index) {
  Part whole = initializerOf(ctx_, decl);
  const SpvType &member = block.child(index);
  if (decl.pointee == &block || whole.is(Node::Kind::Null))
    return initializeOutput(decl, variable, whole.element(index), member);
  // The array of blocks is turned inside out, into an array of this one member.
  SpvType array = *decl.pointee;
  array.element = &member;
  ctx_.values.expand(array.length);
  std::span<Part> vertices = ctx_.scratch.uninitialized<Part>(array.length);
  for (uint32_t i = 0; i < array.length; ++i)
    vertices[i] = whole.element(i).element(index);
  initializeOutput(decl, variable, Part::tree(ctx_.scratch, vertices), array);
}

VariableNode *Interface::add(const VariableDecl &decl, const Qualifiers &qualifiers,
                             const Type *type, std::string_view name) {
  InterfaceInfo io = qualifiers.io;
  Mode mode = isOutput(decl) ? Mode::ShaderOut : Mode::ShaderIn;
  if (io.builtIn != BuiltIn::None) {
    if (!builtInMode(io.builtIn, ctx_.stage(), isOutput(decl)))
      return setAside(decl, io.builtIn);
    mode = adaptBuiltIn(decl, io);
    if (VariableNode *first = findDuplicate(decl, io.builtIn, mode, type))
      return first;
  } else if (io.location == kNone) {
    fail(ctx_.describe(decl.id),
         " has no Location, which every input and output but a built-in needs");
  }

  // A subgroup size that the options fix is a constant like any other.
  bool isFixed = io.builtIn == BuiltIn::SubgroupSize && ctx_.options.subgroupSize &&
                 type->is(TypeKind::Scalar) && type->bitSize() == 32;
  Variable *variable = ctx_.shader.createVariable(isFixed ? Mode::ShaderTemp : mode, type, name);
  variable->setRelaxedPrecision(qualifiers.relaxedPrecision &&
                                type->withoutArrays()->bitSize() != 1);
  if (isFixed) {
    const uint64_t size[] = {ctx_.options.subgroupSize};
    variable->setInitializer(ctx_.shader.createConstant(size));
    return makeNode(ctx_, decl, variable);
  }
  // An assignment would leave out the padding, by moves that overlap and stall.
  std::construct_at(&variable->io(), io);
  if (io.flags.has(IoFlag::SecondaryViewportRelative))
    variable->setOffset(
        ctx_.module.findDecoration(decl.id, spv::Decoration::SecondaryViewportRelativeNV)
            ->operand());
  variable->setAccess(qualifiers.access);
  VariableNode *node = makeNode(ctx_, decl, variable);
  checkRules((io.builtIn == BuiltIn::None ? located_ : builtIns_).push({node, decl.id}));
  return node;
}

// Compilers that put several stages in one module list every stage's variables in each entry point.
VariableNode *Interface::setAside(const VariableDecl &decl, BuiltIn builtIn) {
  std::string why = concat("the built-in ", builtIn, " on ", ctx_.describe(decl.id),
                           " cannot have storage class ", spv::name(decl.storage), " in a ",
                           ctx_.stage(), " shader");
  bool suitsSomeStage = false;
  for (size_t stage = 0; stage < std::size(EnumNames<Stage>::all); ++stage)
    suitsSomeStage |= builtInMode(builtIn, static_cast<Stage>(stage), isOutput(decl)).has_value();
  if (!suitsSomeStage || decl.initializer)
    fail(why);
  ctx_.warn(decl.inst, why + ", and is left out");
  auto *node = ctx_.scratch.make<VariableNode>();
  node->whyUnusable = ctx_.scratch.copy(why);
  return node;
}

Mode Interface::adaptBuiltIn(const VariableDecl &decl, InterfaceInfo &io) {
  Stage stage = ctx_.stage();
  BuiltIn builtIn = io.builtIn;
  // Compilers declare all of gl_PerVertex, and only the use of a member needs its capability.
  if (builtIn != BuiltIn::ClipDistance && builtIn != BuiltIn::CullDistance)
    ctx_.capabilities.use(inSpirv(builtIn));
  if (std::exchange(io.location, kNone) != kNone || io.component)
    ctx_.warn(decl.inst, "the Location or Component of the built-in ", builtIn, " on ",
              ctx_.describe(decl.id), " is ignored (VUID-StandaloneSpirv-Location-04915)");
  io.component = 0;
  if (has(builtIn, BuiltInTrait::Patch))
    io.flags |= IoFlag::Patch;
  if (stage == Stage::Mesh && has(builtIn, BuiltInTrait::PerPrimitive))
    io.flags |= IoFlag::PerPrimitive;
  // OpenGL's VertexId includes the draw's base, as Vulkan's VertexIndex does.
  if (isForOpenGl(ctx_.shader))
    io.builtIn = builtIn == BuiltIn::VertexId ? BuiltIn::VertexIndex : builtIn;
  else if (stage == Stage::Vertex &&
           (builtIn == BuiltIn::VertexId || builtIn == BuiltIn::InstanceId))
    ctx_.warn(decl.inst, "Vulkan does not allow ", builtIn, " on ", ctx_.describe(decl.id),
              " in a vertex shader; it counts from zero, where ",
              builtIn == BuiltIn::VertexId ? "VertexIndex" : "InstanceIndex",
              " includes the draw's base", kTryOpenGl);
  if (builtIn == BuiltIn::ViewIndex && stage == Stage::Fragment && ctx_.options.viewIndexIsInput) {
    io.interpolation = Interpolation::Flat;
    return Mode::ShaderIn;
  }
  return *builtInMode(builtIn, stage, isOutput(decl));
}

VariableNode *Interface::findDuplicate(const VariableDecl &decl, BuiltIn builtIn, Mode mode,
                                       const Type *type) {
  for (const Declared &first : builtIns_) {
    const Variable &variable = *first.node->variable;
    if (variable.io().builtIn != builtIn || variable.mode() != mode)
      continue;
    const Type *known = variable.type();
    std::string both = concat(describe(first), " and ", ctx_.describe(decl.id),
                              " are both the built-in ", builtIn);
    bool sameShape = known == type ||
                     (known->isValue() && type->isValue() && known->bitSize() == type->bitSize() &&
                      known->numComponents() == type->numComponents());
    if (isOutput(decl) || !sameShape)
      fail(both, ", which an entry point may have only once");
    ctx_.warn(decl.inst, both + ", which an entry point may list only once; they are read as one");
    return first.node;
  }
  return nullptr;
}

void Interface::finish() {
  if (mayOverlap_)
    checkOverlap();
  if (ctx_.stage() != Stage::Fragment)
    return;
  for (const Declared &declared : builtIns_)
    if (declared.node->variable->io().builtIn == BuiltIn::FragDepth && declared.node->deref &&
        !ctx_.shader.find(ExecutionMode::DepthReplacing))
      ctx_.warn(declared.node->offset, describe(declared),
                " is FragDepth, which needs the execution mode DepthReplacing "
                "(VUID-FragDepth-FragDepth-04216)");
}

std::string Interface::describe(const Declared &declared) const {
  std::string_view name = declared.node->variable->name();
  std::string whole = concat(ctx_.describe(declared.id));
  return name == ctx_.module.name(declared.id) ? whole : concat("member \"", name, "\" of ", whole);
}

} // namespace spirnir::translator
