// Variables, their initializers, and their slots in the interface between stages.
#pragma once

#include "spirnir/Type.h"

#include <string>

namespace spirnir {

/// An initializer. Its shape is that of the variable's type, and parts may be shared.
class Constant {
public:
  /// All zero, whatever the type; such a constant has neither components nor elements.
  bool isZero() const { return count_ == 0; }
  /// Whether it holds components(), as a scalar or vector does, or else elements().
  bool isValue() const { return isValue_; }
  std::span<const uint64_t> components() const {
    return {reinterpret_cast<const uint64_t *>(this + 1), count_};
  }
  /// Columns, array elements or members.
  std::span<const Constant *const> elements() const {
    return {reinterpret_cast<const Constant *const *>(this + 1), count_};
  }

private:
  friend class Shader;
  Constant(uint32_t count, bool isValue) : count_(count), isValue_(isValue) {}
  alignas(8) uint32_t count_;
  bool isValue_;
};

/// A place in the interface: a kind, and an index that cannot run into another kind.
struct Slot {
  enum class Kind : uint8_t {
    None,
    VertexAttribute, ///< VERT_ATTRIB_GENERICn
    Varying,         ///< VARYING_SLOT_VARn
    PatchVarying,    ///< VARYING_SLOT_PATCHn
    FragmentData,    ///< FRAG_RESULT_DATAn
    BuiltInInput,    ///< The index is a BuiltIn, here and below.
    BuiltInOutput,
    SystemValue,
  };
  Kind kind = Kind::None;
  uint32_t index = 0;

  auto operator<=>(const Slot &) const = default;
};

/// As NIR names it: "VARYING_SLOT_POS", "VERT_ATTRIB_GENERIC2". Empty for no slot.
SPIRNIR_API std::string name(Slot slot);

class Variable : public ListNode<Variable> {
public:
  /// Any bytes but zero. It may be empty, and need not be unique.
  std::string_view name() const { return name_; }
  /// Below Shader::numVariables(), for side tables.
  uint32_t index() const { return index_; }

  const Type *type() const { return type_; }
  Mode mode() const { return mode_; }
  /// The derefs of the variable repeat its mode, and have to be changed with it.
  void setMode(Mode mode) { mode_ = mode; }

  const Constant *initializer() const { return initializer_; }
  void setInitializer(const Constant *value) { initializer_ = value; }
  Flags<Access> access() const { return access_; }
  void setAccess(Flags<Access> access) { access_ = access; }
  bool relaxedPrecision() const { return relaxedPrecision_; }
  void setRelaxedPrecision(bool relaxed) { relaxedPrecision_ = relaxed; }

  /// Each is kNone where it does not apply.
  uint32_t descriptorSet() const { return descriptorSet_; }
  uint32_t binding() const { return binding_; }
  uint32_t inputAttachmentIndex() const { return inputAttachmentIndex_; }
  void setBinding(uint32_t set, uint32_t binding) {
    descriptorSet_ = set;
    binding_ = binding;
  }
  void setInputAttachmentIndex(uint32_t index) { inputAttachmentIndex_ = index; }

  /// Of push constants. One above 0 is the variable's binding.
  uint32_t bank() const { return mode_ == Mode::PushConst && binding_ != kNone ? binding_ : 0; }

  /// Of an atomic counter, in bytes from the start of its binding. Of a Layer that is
  /// `secondary_viewport_relative`, what the second view adds to it.
  uint32_t offset() const { return offset_; }
  void setOffset(uint32_t offset) { offset_ = offset; }

  const InterfaceInfo &io() const { return io_; }
  InterfaceInfo &io() { return io_; }
  /// The first slot of an input, output or system value in a shader of the given stage.
  SPIRNIR_API Slot slot(Stage stage) const;
  /// Whether the outermost array has an element for each vertex or primitive.
  bool isArrayed(Stage stage) const { return isArrayed(stage, mode_, io_.flags); }
  /// The same, for a variable that is not made yet.
  static bool isArrayed(Stage stage, Mode mode, Flags<IoFlag> flags) {
    // Most stages have none, and that is the branch that a processor predicts.
    if (!(kArrayedInputs | Stage::Mesh).has(stage) && !flags.has(IoFlag::PerVertex))
      return false;
    Flags<Stage> stages;
    if (mode == Mode::ShaderIn)
      stages = flags.has(IoFlag::PerVertex) ? kArrayedInputs | Stage::Fragment : kArrayedInputs;
    else if (mode == Mode::ShaderOut)
      stages = Stage::TessCtrl | Stage::Mesh;
    return stages.has(stage) && !flags.has(IoFlag::Patch | IoFlag::Single);
  }
  /// Whether the next array has an element for each view, all at the same location.
  bool hasViews() const { return io_.flags.has(IoFlag::PerView) && io_.builtIn == BuiltIn::None; }
  /// The type without those arrays.
  const Type *slotType(Stage stage) const {
    const Type *type = isArrayed(stage) && type_->is(TypeKind::Array) ? type_->element() : type_;
    return hasViews() && type->is(TypeKind::Array) ? type->element() : type;
  }

private:
  friend class Shader;
  static constexpr Flags<Stage> kArrayedInputs =
      Stage::TessCtrl | Stage::TessEval | Stage::Geometry;

  Variable(Mode mode, const Type *type, const char *name, uint32_t index)
      : name_(name), type_(type), index_(index), mode_(mode) {}

  const char *name_;
  const Type *type_;
  const Constant *initializer_ = nullptr;
  InterfaceInfo io_;
  uint32_t index_;
  uint32_t descriptorSet_ = kNone;
  uint32_t binding_ = kNone;
  uint32_t inputAttachmentIndex_ = kNone;
  Flags<Access> access_;
  Mode mode_;
  bool relaxedPrecision_ = false;
  uint32_t offset_ = 0;
};

} // namespace spirnir
