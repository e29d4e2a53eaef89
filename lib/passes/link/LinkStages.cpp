// Stage linking. Varyings are matched by the 32-bit components that their scalars and vectors take,
// so it does not matter how either stage groups them into blocks, arrays and variables.
#include "analysis/info/GatherInfo.h"
#include "analysis/info/Varyings.h"
#include "ir/BuiltIns.h"
#include "passes/link/InterfaceSide.h"
#include "passes/lower/Rewrite.h"
#include "spirnir/Link.h"
#include "support/Failure.h"

#include <algorithm>
#include <map>

namespace spirnir {
namespace {

bool canFollow(Stage producer, Stage consumer) {
  using enum Stage;
  switch (producer) {
  case Vertex: return (TessCtrl | Geometry | Fragment).has(consumer);
  case TessCtrl: return consumer == TessEval;
  case TessEval: return (Geometry | Fragment).has(consumer);
  case Task: return consumer == Mesh;
  default: return (Geometry | Mesh).has(producer) && consumer == Fragment;
  }
}

/// Of the modes that say one thing about tessellation, the first. Empty for any other mode.
std::optional<ExecutionMode> tessellationTopic(ExecutionMode mode) {
  using enum ExecutionMode;
  switch (mode) {
  case SpacingEqual:
  case SpacingFractionalEven:
  case SpacingFractionalOdd: return SpacingEqual;
  case VertexOrderCw:
  case VertexOrderCcw: return VertexOrderCw;
  case Quads:
  case Isolines:
  case Triangles: return Quads;
  case PointMode:
  case OutputVertices: return mode;
  default: return std::nullopt;
  }
}

std::string describe(const ExecutionModeEntry &entry) {
  return numOperands(entry.mode) ? concat(entry.mode, " ", entry.operands[0]) : concat(entry.mode);
}

/// As "float32x3".
std::string describe(const Varying &leaf) {
  const Type *type = leaf.type;
  return concat(leaf.io.flags.has(IoFlag::PerPrimitive) ? "per-primitive " : "", type->scalarKind(),
                type->bitSize(), type->numComponents() > 1 ? concat("x", type->length()) : "",
                leaf.io.component ? concat(" from component ", leaf.io.component) : "");
}

/// One stage's side of the interface.
class Side {
public:
  Side(Shader &shader, Mode mode)
      : shader(shader), info(gatherShaderInfo(shader)), mode_(mode),
        scratch_(shader.limits().memoryBytes), layout_(shader, scratch_),
        accesses_(shader, mode, scratch_, isPlainAccess),
        removed_(scratch_.filled<bool>(shader.numVariables())) {
    rewriteInstrs(shader, [&](Builder &, const Instr *instr) {
      if (const auto *intrinsic = dyn_cast<IntrinsicInstr>(instr);
          intrinsic && intrinsic->hasAttr(Attr::Location))
        fail("the ", shader.stage(), " shader has been through lower_io; link before that");
      return false;
    });
  }

  Shader &shader;
  const ShaderInfo info;

  bool owns(const Variable *variable) const {
    return variable->mode() == mode_ || isPassedThrough(*variable);
  }
  std::span<const Varying> leaves(const Variable *variable) {
    return layout_.leaves(Varying::of(variable, shader.stage()));
  }
  /// Calls `visit(Slot, component)` for each 32 bits. An output built-in is named as an input.
  template <class Visitor> void forEachComponent(const Varying &leaf, Visitor visit) const {
    Slot slot = leaf.slot(shader.stage());
    if (leaf.io.builtIn != BuiltIn::None)
      return visit(Slot{Slot::Kind::BuiltInInput, slot.index}, 0U);
    uint32_t mask =
        componentMask(leaf.type->bitSize(), allComponents(leaf.type), leaf.io.component);
    for (unsigned i = 0; i < 8; ++i)
      if (mask >> i & 1)
        visit(Slot{slot.kind, slot.index + i / 4}, i % 4);
  }
  /// Whether the list has any part of the leaf.
  bool touches(const std::vector<SlotUse> &list, const Varying &leaf) const {
    bool found = false;
    forEachComponent(leaf, [&](Slot slot, unsigned component) {
      bool isBuiltIn = leaf.io.builtIn != BuiltIn::None;
      slot = isBuiltIn ? leaf.slot(shader.stage()) : slot;
      auto use = std::ranges::lower_bound(list, slot, {}, &SlotUse::slot);
      found |=
          use != list.end() && use->slot == slot && (isBuiltIn || use->components >> component & 1);
    });
    return found;
  }

  bool canRemove(const Variable *variable) const {
    bool shadesSamples = mode_ == Mode::ShaderIn && variable->io().flags.has(IoFlag::Sample) &&
                         info.features.has(ShaderFeature::SampleShading);
    return variable->io().builtIn == BuiltIn::None && !accesses_.escapes(variable) &&
           !shadesSamples && !isPassedThrough(*variable);
  }
  void planRemoval(const Variable *variable) { removed_[variable->index()] = true; }

  /// The variables become private ones, which are left only where the shader reads them back.
  void remove() {
    if (std::ranges::count(removed_, true) == 0)
      return;
    std::span<bool> unread = scratch_.filled<bool>(shader.numVariables());
    for (Variable *variable : shader.variables())
      if (removed_[variable->index()]) {
        unread[variable->index()] = std::ranges::none_of(
            leaves(variable), [&](const Varying &leaf) { return touches(info.outputsRead, leaf); });
        variable->setMode(Mode::ShaderTemp);
        variable->io() = {};
      }
    for (Function *function : shader.functions())
      eraseStores(*function, unread);
    // In SSA form, what only fed them is dead too, right back to the shader's inputs.
    lowerVarsToSsa(shader);
    removeDeadCode(shader);
    removeDeadVariables(shader);
  }

private:
  /// Also gives each deref its variable's new mode.
  void eraseStores(Function &function, std::span<const bool> unread) {
    InstrTable<bool> dead(function, scratch_);
    rewriteInstrs(function, [&](Builder &, Instr *instr) {
      bool isDead = instr->numSrcs() && dead.find(instr->src(0));
      auto *deref = dyn_cast<DerefInstr>(instr);
      if (deref && deref->derefKind() != DerefKind::Cast) {
        deref->setMode(deref->parent() ? deref->parent()->mode() : deref->variable()->mode());
        if (isDead || (!deref->parent() && unread[deref->variable()->index()]))
          dead.add(deref, true);
      } else if (isDead && !instr->hasResult()) {
        instr->erase();
      }
      return false;
    });
  }

  static bool isPlainAccess(Intrinsic op) {
    return op == Intrinsic::load_deref || op == Intrinsic::store_deref ||
           op == Intrinsic::copy_deref;
  }

  Mode mode_;
  Scratch<> scratch_;
  VaryingLayout layout_;
  VariableAccesses accesses_;
  std::span<bool> removed_;
};

class Linker {
public:
  Linker(Shader &producer, Shader &consumer, Diagnostics &diagnostics)
      : producer_(producer, Mode::ShaderOut), consumer_(consumer, Mode::ShaderIn),
        diagnostics_(diagnostics), outputs_(producer.numVariables()) {}

  std::vector<LinkedVarying> run() {
    for (const Variable *variable : producer_.shader.variables())
      if (producer_.owns(variable))
        addOutput(variable);
    for (const Variable *variable : consumer_.shader.variables())
      if (consumer_.owns(variable))
        matchInput(variable);
    for (const Variable *variable : producer_.shader.variables())
      if (producer_.owns(variable))
        reviewOutput(variable);
    std::ranges::stable_sort(
        table_, {}, [](const LinkedVarying &row) { return std::pair(row.slot, row.component); });
    auto modes = mergeTessellationModes();

    if (failed_) {
      for (LinkedVarying &row : table_)
        row.status = row.status == LinkStatus::Removed ? LinkStatus::Unread : row.status;
      return std::move(table_);
    }
    for (Side *side : {&producer_, &consumer_}) {
      addModes(side->shader, modes);
      side->remove();
    }
    return std::move(table_);
  }

  bool failed() const { return failed_; }

private:
  struct Output {
    bool written = false;
    bool needed = false; ///< By transform feedback, or by the producer's other invocations.
    bool matched = false;
  };
  using TessellationModes = std::map<ExecutionMode, ExecutionModeEntry>;

  template <class... Pieces> void error(const Pieces &...pieces) {
    diagnostics_.emplace_back().message = concat(pieces...);
    failed_ = true;
  }

  void addOutput(const Variable *variable) {
    Output &output = outputs_[variable->index()];
    bool isShared = (Stage::TessCtrl | Stage::Mesh).has(producer_.shader.stage());
    for (const Varying &leaf : producer_.leaves(variable)) {
      output.written |=
          isPassedThrough(*variable) || producer_.touches(producer_.info.outputsWritten, leaf);
      output.needed |= leaf.io.xfbOffset != kNone ||
                       (isShared && producer_.touches(producer_.info.outputsRead, leaf));
      producer_.forEachComponent(leaf, [&](Slot slot, unsigned component) {
        components_.try_emplace({slot, component}, leaf);
      });
    }
  }

  /// An output may have more components than its input, as maintenance4 allows.
  static bool fits(const Varying &output, const Varying &input) {
    return input.io.builtIn != BuiltIn::None ||
           (output.io.location == input.io.location && output.io.component == input.io.component &&
            output.type->scalarKind() == input.type->scalarKind() &&
            output.type->bitSize() == input.type->bitSize() &&
            output.type->numComponents() >= input.type->numComponents() &&
            (output.io.flags & IoFlag::PerPrimitive) == (input.io.flags & IoFlag::PerPrimitive));
  }

  /// The first that overlaps it, or null.
  const Varying *findOutput(const Varying &input) const {
    const Varying *output = nullptr;
    consumer_.forEachComponent(input, [&](Slot slot, unsigned component) {
      if (auto found = components_.find({slot, component}); !output && found != components_.end())
        output = &found->second;
    });
    return output;
  }

  void matchInput(const Variable *variable) {
    Stage stage = consumer_.shader.stage();
    LinkedVarying row{variable->slot(stage), variable->io().component};
    row.input = variable;
    row.inputType = variable->slotType(stage);
    std::span<const Varying> leaves = consumer_.leaves(variable);
    auto isRead = [&](const Varying &leaf) {
      return consumer_.touches(consumer_.info.inputsRead, leaf);
    };
    bool stays = std::ranges::any_of(leaves, isRead) || !consumer_.canRemove(variable);
    if (variable->io().builtIn != BuiltIn::None && std::ranges::none_of(leaves, isRead))
      return;
    for (const Varying &leaf : leaves) {
      const Varying *output = findOutput(leaf);
      if (output)
        outputs_[output->variable->index()].matched |= stays;
      // One diagnostic for a variable is enough, but a warning must not hide an error.
      bool warned = row.status == LinkStatus::NotWritten && !failed_;
      if (row.status == LinkStatus::Matched || (warned && (!output || !fits(*output, leaf)))) {
        LinkStatus status = check(output, leaf, isRead(leaf));
        row.status = status == LinkStatus::Matched ? row.status : status;
        if (output && (!row.output || status != LinkStatus::Matched))
          setOutput(row, output->variable);
      }
    }
    if (!stays && row.status == LinkStatus::Matched) {
      consumer_.planRemoval(variable);
      row.status = LinkStatus::Removed;
      row.output = nullptr;
      row.outputType = nullptr;
    }
    table_.push_back(row);
  }

  LinkStatus check(const Varying *output, const Varying &input, bool isRead) {
    BuiltIn builtIn = input.io.builtIn;
    auto subject = [&] {
      std::string where = builtIn != BuiltIn::None
                              ? concat("built-in ", builtIn)
                              : concat(input.io.flags.has(IoFlag::Patch) ? "patch " : "",
                                       "location ", input.io.location);
      return concat("the ", consumer_.shader.stage(), " input \"", input.variable->name(), "\" (",
                    where, ")");
    };
    if (output && !fits(*output, input)) {
      error(subject(), " is ", describe(input), ", but the ", producer_.shader.stage(),
            " output \"", output->variable->name(), "\" is ", describe(*output));
      return LinkStatus::TypeMismatch;
    }
    bool hasDefault = has(builtIn, BuiltInTrait::HasDefault);
    if (!isRead || hasDefault || (output && outputs_[output->variable->index()].written))
      return LinkStatus::Matched;
    // Vulkan asks only that an output be declared, and not even that of a built-in.
    Diagnostic &diagnostic = diagnostics_.emplace_back();
    diagnostic.message = concat(subject(), " is read, but the ", producer_.shader.stage(),
                                " shader does not write it");
    if (output || builtIn != BuiltIn::None)
      diagnostic.severity = Severity::Warning;
    else
      failed_ = true;
    return LinkStatus::NotWritten;
  }

  void setOutput(LinkedVarying &row, const Variable *variable) const {
    row.output = variable;
    row.outputType = variable->slotType(producer_.shader.stage());
  }

  void reviewOutput(const Variable *variable) {
    const Output &output = outputs_[variable->index()];
    if (output.matched || (variable->io().builtIn != BuiltIn::None && !output.written))
      return;
    LinkedVarying row{variable->slot(producer_.shader.stage()), variable->io().component};
    setOutput(row, variable);
    bool goes = !output.needed && producer_.canRemove(variable);
    row.status = goes ? LinkStatus::Removed : LinkStatus::Unread;
    if (goes)
      producer_.planRemoval(variable);
    table_.push_back(row);
  }

  TessellationModes mergeTessellationModes() {
    TessellationModes modes;
    if (producer_.shader.stage() != Stage::TessCtrl)
      return modes;
    for (const Side *side : {&producer_, &consumer_})
      for (const ExecutionModeEntry &entry : side->shader.executionModes())
        if (std::optional<ExecutionMode> topic = tessellationTopic(entry.mode)) {
          std::string first = describe(modes.try_emplace(*topic, entry).first->second);
          if (first != describe(entry))
            error("the tessellation modes ", first, " and ", describe(entry), " disagree");
        }
    return modes;
  }

  static void addModes(Shader &shader, const TessellationModes &merged) {
    std::vector modes(shader.executionModes().begin(), shader.executionModes().end());
    for (const auto &[topic, entry] : merged)
      if (!shader.find(entry.mode))
        modes.push_back(entry);
    shader.setExecutionModes(modes);
  }

  Side producer_, consumer_;
  Diagnostics &diagnostics_;
  std::vector<Output> outputs_; ///< By Variable::index().
  std::map<std::pair<Slot, unsigned>, Varying> components_;
  std::vector<LinkedVarying> table_;
  bool failed_ = false;
};

} // namespace

bool linkStages(Shader &producer, Shader &consumer, Diagnostics &diagnostics,
                std::vector<LinkedVarying> *table) {
  bool matched = false;
  guarded(diagnostics, [&] {
    if (!canFollow(producer.stage(), consumer.stage()))
      fail("a ", consumer.stage(), " shader cannot follow a ", producer.stage(), " shader");
    Linker linker(producer, consumer, diagnostics);
    std::vector<LinkedVarying> rows = linker.run();
    if (table)
      *table = std::move(rows);
    matched = !linker.failed();
  });
  return matched;
}

bool removeUnreadVaryings(Shader &producer, Shader &consumer) {
  Diagnostics alreadyGiven;
  return std::ranges::count(Linker(producer, consumer, alreadyGiven).run(), LinkStatus::Removed,
                            &LinkedVarying::status) != 0;
}

} // namespace spirnir
