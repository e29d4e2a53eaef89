// lower_uniforms_to_ubo: the loose uniforms become the members of one uniform block, where
// DefaultBlock puts them. Each deref of one gets a twin in the block, which its loads move to.
// A boolean is stored as 32 bits, and a struct leaves its samplers behind.
#include "analysis/info/DefaultBlock.h"
#include "ir/Walks.h"
#include "passes/lower/Rewrite.h"
#include "passes/lower/opengl/OpenGlPasses.h"
#include "support/Failure.h"

namespace spirnir {
namespace {

constexpr std::string_view kDefaultBlockName = "gl_DefaultUniformBlock";

class UniformLowering {
public:
  UniformLowering(Shader &shader, DefaultBlock &block, Arena &scratch)
      : shader_(shader), layout_(block.layout), scratch_(scratch),
        memberOf_(shader.numVariables(), kNone) {
    std::vector<Member> members;
    for (auto [variable, offset] : block.uniforms) {
      memberOf_[variable->index()] = static_cast<uint32_t>(members.size());
      // NOLINTNEXTLINE(*-stringview-data-usage): names end in a zero byte.
      members.push_back({.name = variable->name().data(),
                         .type = twinOf(variable->type()),
                         .offset = offset,
                         .access = {},
                         .relaxedPrecision = variable->relaxedPrecision()});
    }
    uint32_t binding = firstFreeBinding(shader, 1);
    const Type *type = shader.types().structure(kDefaultBlockName, members, true);
    block_ = shader.createVariable(Mode::Ubo, type, "");
    block_->setBinding(0, binding);
  }

  bool run(Function &function) {
    InstrTable<DerefInstr *> twins(function, scratch_);
    rewriteInstrs(function, [&](Builder &builder, Instr *instr) {
      DerefInstr *const *source = instr->numSrcs() ? twins.find(instr->src(0)) : nullptr;
      if (auto *deref = dyn_cast<DerefInstr>(instr)) {
        if (DerefInstr *twin = step(builder, *deref, source ? *source : nullptr))
          twins.add(deref, twin);
      } else if (auto *load = dyn_cast<IntrinsicInstr>(instr);
                 source && load && load->op() == Intrinsic::load_deref) {
        moveLoad(builder, load, *source);
      }
      return false;
    });
    return twins.eraseUnused();
  }

private:
  struct Twin {
    const Type *type = nullptr;
    const uint32_t *members = nullptr; ///< Of a struct: where each went, or kNone.
  };

  const Type *twinOf(const Type *root) {
    walkPartsFirst(
        root, [&](const Type *type) { return twins_.contains(type); },
        [&](const Type *type) {
          Twin twin = layout_.size(type) ? makeTwin(type) : Twin();
          twins_[type] = twin;
        });
    return twins_[root].type;
  }

  /// Its parts have theirs.
  Twin makeTwin(const Type *type) {
    TypeTable &table = shader_.types();
    if (type->isValue())
      return {type->bitSize() == 1 ? Type::get(ScalarKind::Uint, 32, type->numComponents()) : type};
    if (!type->is(TypeKind::Struct)) {
      const Type *element = twins_[type->element()].type;
      auto stride = static_cast<uint32_t>(layout_.stride(type));
      return {type->is(TypeKind::Matrix) ? table.matrix(element, type->length(), stride)
                                         : table.array(element, type->length(), stride)};
    }
    std::span<uint32_t> places = scratch_.uninitialized<uint32_t>(type->length());
    std::vector<Member> members;
    for (uint32_t i = 0; i < type->length(); ++i) {
      Member member = type->members()[i];
      member.type = twins_[member.type].type;
      member.offset = static_cast<uint32_t>(layout_.memberOffset(type, i));
      places[i] = member.type ? static_cast<uint32_t>(members.size()) : kNone;
      if (member.type)
        members.push_back(member);
    }
    return {table.structure(type->name(), members), places.data()};
  }

  /// Null where there are no numbers to reach.
  DerefInstr *step(Builder &builder, const DerefInstr &deref, DerefInstr *parent) {
    if (deref.derefKind() == DerefKind::Var) {
      uint32_t index = deref.variable()->index();
      uint32_t member = index < memberOf_.size() ? memberOf_[index] : kNone;
      return member == kNone ? nullptr : builder.derefStruct(builder.derefVar(block_), member);
    }
    if (!parent)
      return nullptr;
    if (deref.derefKind() == DerefKind::Array)
      return builder.derefArray(parent, deref.arrayIndex());
    if (deref.derefKind() != DerefKind::Struct)
      return deref.derefKind() == DerefKind::Cast && deref.type() == deref.parent()->type()
                 ? parent
                 : nullptr;
    uint32_t member = twins_[deref.parent()->type()].members[deref.member()];
    return member == kNone ? nullptr : builder.derefStruct(parent, member);
  }

  static void moveLoad(Builder &builder, IntrinsicInstr *load, DerefInstr *twin) {
    IntrinsicInstr *value = builder.load(twin);
    inherit(value, load);
    replaceInstr(load, load->bitSize() == 1 ? builder.ine(value, builder.immInt(0)) : value);
  }

  Shader &shader_;
  MemoryLayout &layout_;
  Arena &scratch_;
  std::vector<uint32_t> memberOf_; ///< By variable.
  llvm::DenseMap<const Type *, Twin> twins_;
  Variable *block_ = nullptr;
};

} // namespace

bool lowerUniformsToUbo(Shader &shader) {
  Scratch<> scratch(shader.limits().memoryBytes);
  DefaultBlock block(shader, scratch);
  // A struct that keeps its samplers is still there after an earlier run.
  for (const Variable *variable : shader.variables())
    if (variable->mode() == Mode::Ubo && variable->type()->isBlock() &&
        variable->type()->name() == kDefaultBlockName)
      return false;
  if (block.uniforms.empty())
    return false;
  inlineIfPassed(shader, Mode::Uniform);
  lowerVarCopies(shader);
  UniformLowering lowering(shader, block, scratch);
  lowerFunctions(shader, [&](Function &function) { return lowering.run(function); });

  rewriteInstrs(shader, [](Builder &, const Instr *instr) {
    if (const auto *deref = dyn_cast<DerefInstr>(instr);
        deref && deref->mode() == Mode::Uniform && deref->type()->isPlainData())
      fail("a pointer to a loose uniform is chosen at run time, so it cannot move to a buffer");
    return false;
  });
  for (auto [variable, offset] : block.uniforms)
    if (variable->type()->isPlainData())
      shader.variables().remove(variable);
  return true;
}

} // namespace spirnir
