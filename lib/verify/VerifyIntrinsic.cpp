// An intrinsic must match its table entry, and the types of the derefs that it uses.
#include "ir/BuiltIns.h"
#include "ir/DriverOps.h"
#include "ir/OperandMatcher.h"
#include "verify/Shapes.h"
#include "verify/Verifier.h"

#include <bit>

namespace spirnir {
namespace {

void checkAttr(Attr attr, uint32_t word) {
  const AttrInfo &entry = info(attr);
  bool valid = true;
  if (entry.kind == AttrInfo::Kind::Enumerator)
    valid = word < entry.names.size();
  else if (entry.kind == AttrInfo::Kind::FlagSet)
    valid = word >> entry.names.size() == 0;
  else if (attr == Attr::Align || attr == Attr::ClusterSize)
    valid = (word & (word - 1)) == 0;
  if (!valid)
    fail(attr, " cannot be ", word);
}

bool canInterpolate(const DerefInstr &deref) {
  return deref.mode() == Mode::ShaderIn ||
         (deref.derefKind() == DerefKind::Var &&
          has(deref.variable()->io().builtIn, BuiltInTrait::Interpolated));
}

void checkDriverOp(const IntrinsicInstr &instr, const Shader &shader) {
  const DriverOp *op = driverOpOf(shader, &instr);
  if (!op || carrierOf(*op) != instr.op())
    fail(instr.op(), " must carry an op of its kind that the shader declares");
  if (!op->stages.empty() && !op->stages.has(shader.stage()))
    fail("a ", shader.stage(), " shader cannot use ", op->name);
  for (uint32_t word : instr.attrs().subspan(1 + op->attrs.size()))
    if (word)
      fail(op->name, " has only ", counted(op->attrs.size(), "attribute"));
  OperandMatcher(op->name).matchAll(instr, op->result, op->srcs);
}

class IntrinsicChecker {
public:
  explicit IntrinsicChecker(const IntrinsicInstr &instr) : instr_(instr) {}

  void checkTable() const {
    const IntrinsicInfo &entry = info(instr_.op());
    OperandMatcher(name(instr_.op())).matchAll(instr_, entry.result, {entry.srcs, entry.numSrcs});
    for (unsigned i = 0; i < entry.numAttrs; ++i) {
      // Zero suits every attribute but the write mask.
      if (entry.attrs[i] == Attr::WriteMask)
        checkWriteMask();
      else if (uint32_t word = instr_.attrs()[i])
        checkAttr(entry.attrs[i], word);
    }
  }

  void checkMemory(const Function &function) const {
    using enum Intrinsic;
    if (has(instr_.op(), IntrinsicTrait::Interpolates)) {
      require(canInterpolate(*instr_.deref()), "an input");
      return holds(instr_);
    }
    switch (instr_.op()) {
    case store_deref:
    case deref_atomic:
    case deref_atomic_swap:
    case deref_atomic_store: writable(); return holds(*instr_.src(1));
    case load_deref:
    case deref_atomic_load: return holds(instr_);
    case copy_deref:
      writable();
      return require(canCopy(type(0), type(1)), "two types of one fixed shape, with no descriptor");
    case deref_buffer_array_length:
      return require(type(0)->is(TypeKind::Array) && type(0)->length() == 0, "a runtime array");
    case ptr_diff: return require(instr_.deref(0)->mode() == instr_.deref(1)->mode(), "one mode");
    case load_buffer_pointer: return is(0, TypeKind::BufferDescriptor, "a buffer descriptor");
    case load_param: return checkParam(function.params());
    default: return;
    }
  }

  void checkImage() const {
    using enum Intrinsic;
    switch (instr_.op()) {
    case image_deref_load:
    case image_deref_sparse_load:
    case image_deref_store:
    case image_deref_atomic:
    case image_deref_atomic_swap:
    case image_deref_atomic_load:
    case image_deref_atomic_store:
      require(instr_.src(1)->numComponents() == image().texelComponents(),
              "a coordinate that fits its image");
      return require(instr_.op() != image_deref_sparse_load || instr_.numComponents() > 1,
                     "a component for the residency code");
    case image_deref_size:
      return require(instr_.numComponents() == image().sizeComponents(),
                     "a result that fits its image");
    case image_deref_format:
    case image_deref_order: return require(type(0)->hasImageInfo(), "an image or a texture");
    case image_deref_samples: return require(image().multisampled, "a multisampled image");
    case load_tile_color: return require(image().dim == ImageDim::Tile, "a tile image");
    default: return;
    }
  }

  void checkInvocations() const {
    if (instr_.op() == Intrinsic::abort)
      require(type(0)->isPlainData(), "a message of numbers");
    if (has(instr_.op(), IntrinsicTrait::Halts)) {
      const auto *jump = dyn_cast<JumpInstr>(instr_.next());
      require(jump && jump->jumpKind() == JumpKind::Halt, "a halt after it");
    }
    // The op of a cooperative matrix intrinsic has no result to combine.
    if (instr_.hasAttr(Attr::AluOp) && instr_.hasResult())
      checkReduction();
  }

  void checkRays() const {
    using enum Intrinsic;
    switch (instr_.op()) {
    case trace_ray:
    case trace_ray_motion: structure(0); return endsWithPayload();
    case execute_callable:
      return endsIn(Mode::CallableData, Mode::IncomingCallableData, "callable data");
    case rq_initialize: structure(1); [[fallthrough]];
    case rq_proceed:
    case rq_terminate:
    case rq_generate_intersection:
    case rq_confirm_intersection:
    case rq_load: return is(0, TypeKind::RayQuery, "a ray query");
    default: return;
    }
  }

  void checkHitObject() const {
    using enum Intrinsic;
    switch (instr_.op()) {
    case hit_object_trace_ray:
    case hit_object_trace_ray_motion: structure(1); [[fallthrough]];
    case hit_object_execute_shader: endsWithPayload(); break;
    case hit_object_record_hit:
    case hit_object_record_hit_motion:
    case hit_object_record_hit_with_index:
    case hit_object_record_hit_with_index_motion: structure(1); [[fallthrough]];
    case hit_object_get_attributes: endsWithAttributes(); break;
    case hit_object_record_from_query:
      is(1, TypeKind::RayQuery, "a ray query");
      endsWithAttributes();
      break;
    case hit_object_record_empty:
    case hit_object_record_miss:
    case hit_object_record_miss_motion:
    case hit_object_record_miss_with_flags:
    case hit_object_record_miss_with_flags_motion:
    case hit_object_set_sbt_index:
    case hit_object_load:
    case reorder_thread_with_hit_object: break;
    default: return;
    }
    is(0, TypeKind::HitObject, "a hit object");
  }

  void checkTensor() const {
    using enum Intrinsic;
    switch (instr_.op()) {
    case cmat_load_tensor:
      matrices({0});
      sameType(0, 2);
      checkAddressing(3);
      return checkDecoder();
    case cmat_store_tensor:
      writable();
      matrices({1});
      return checkAddressing(2);
    case tensor_set_dimensions:
    case tensor_set_strides: sameType(0, 1); [[fallthrough]];
    case tensor_create:
      return require(type(0)->is(TypeKind::TensorLayout) || type(0)->is(TypeKind::TensorView),
                     "a tensor layout or view");
    case tensor_set_block_size:
    case tensor_slice:
    case tensor_set_clamp_value:
      sameType(0, 1);
      return is(0, TypeKind::TensorLayout, "a tensor layout");
    case tensor_set_clip: sameType(0, 1); return is(0, TypeKind::TensorView, "a tensor view");
    default: return;
    }
  }

  void checkCooperativeMatrix() const {
    using enum Intrinsic;
    switch (instr_.op()) {
    case cmat_construct: return hasElement(0, *instr_.src(1));
    case cmat_load: return matrices({0});
    case cmat_store: writable(); return matrices({1});
    case cmat_length: return matrices({0});
    case cmat_muladd: return matrices({0, 1, 2, 3});
    case cmat_unary_op: matrices({0, 1}); return takesSources(1);
    case cmat_binary_op: matrices({0, 1, 2}); return takesSources(2);
    case cmat_scalar_op:
      matrices({0});
      hasElement(1, *instr_.src(2));
      return takesSources(2);
    case cmat_convert:
    case cmat_bitcast:
    case cmat_transpose: return matrices({0, 1});
    case cmat_extract: return hasElement(0, instr_);
    case cmat_insert: matrices({2}); return hasElement(0, *instr_.src(1));
    case cmat_reduce: return checkMatrixReduction();
    case cmat_per_element_op:
      matrices({0});
      sameType(0, 1);
      return endsWithClosure({{32, 32, type(0)->element()->bitSize()}});
    default: return;
    }
  }

private:
  void require(bool condition, const char *what) const {
    if (!condition)
      fail(instr_.op(), " needs ", what);
  }
  const Type *type(unsigned position) const { return instr_.deref(position)->type(); }
  void is(unsigned position, TypeKind kind, const char *what) const {
    require(type(position)->is(kind), what);
  }
  void writable() const { require(!isReadOnly(instr_.deref()->mode()), "writable memory"); }
  void holds(const Instr &value) const {
    require(spirnir::holds(type(0), value),
            "a deref of a scalar, vector or pointer of the value's size");
  }
  const ImageInfo &image() const {
    is(0, TypeKind::Image, "a storage image");
    return type(0)->image();
  }
  void matrices(std::initializer_list<unsigned> positions) const {
    for (unsigned position : positions)
      is(position, TypeKind::CooperativeMatrix, "cooperative matrices");
  }
  void hasElement(unsigned position, const Instr &scalar) const {
    matrices({position});
    require(type(position)->element()->bitSize() == scalar.bitSize(),
            "a scalar of the matrix's bit size");
  }
  void sameType(unsigned first, unsigned second) const {
    require(type(first) == type(second), "a source and a destination of one type");
  }
  void structure(unsigned position) const {
    is(position, TypeKind::AccelerationStructure, "an acceleration structure");
  }
  void endsIn(Mode mode, Mode otherMode, const char *what) const {
    Mode actual = instr_.deref(instr_.numSrcs() - 1)->mode();
    require(actual == mode || actual == otherMode, what);
  }
  void endsWithPayload() const { endsIn(Mode::RayPayload, Mode::IncomingRayPayload, "a payload"); }
  void endsWithAttributes() const {
    endsIn(Mode::HitObjectAttrib, Mode::HitObjectAttrib, "hit object attributes");
  }

  /// The callee gives an element of the first source, and takes scalars of these sizes before what
  /// the closure binds.
  void endsWithClosure(std::span<const unsigned> bitSizes) const {
    const auto *closure = dyn_cast<CallInstr>(instr_.src(instr_.numSrcs() - 1));
    require(closure, "a closure");
    std::span<const Param> params = closure->callee()->params();
    bool fits = params.size() == 1 + bitSizes.size() + closure->numSrcs() &&
                params[0].mode == Mode::FunctionTemp && params[0].pointee &&
                params[0].pointee->is(TypeKind::Scalar) &&
                params[0].pointee->bitSize() == type(0)->element()->bitSize();
    for (size_t i = 0; fits && i < bitSizes.size(); ++i)
      fits = params[i + 1].bitSize == bitSizes[i] && params[i + 1].numComponents == 1;
    require(fits, "a function whose result and parameters fit the matrix");
  }

  void checkMatrixReduction() const {
    matrices({0, 1});
    auto flags = instr_.flagsAttr<ReduceFlag>(Attr::ReduceFlags);
    require(flags.has(ReduceFlag::Quad) != flags.has(ReduceFlag::Row | ReduceFlag::Column),
            "either quads, or rows and columns, to combine");
    unsigned bitSize = type(1)->element()->bitSize();
    endsWithClosure({{bitSize, bitSize}});
    require(instr_.src(2)->numSrcs() == 0, "a closure that binds nothing");
  }

  /// A layout, then a view or 0.
  void checkAddressing(unsigned position) const {
    is(position, TypeKind::TensorLayout, "a tensor layout");
    const auto *view = dyn_cast<DerefInstr>(instr_.src(position + 1));
    require(view ? view->type()->is(TypeKind::TensorView)
                 : isa<LoadConstInstr>(instr_.src(position + 1)),
            "a tensor view or 0");
  }

  /// It takes a pointer to a block, the block's coordinates, and the element's in the block.
  void checkDecoder() const {
    if (isa<LoadConstInstr>(instr_.src(5)))
      return;
    std::vector<unsigned> bitSizes(1 + 2 * type(3)->tensor().dimensions, 32);
    bitSizes[0] = kPointerBits;
    endsWithClosure(bitSizes);
    const auto *closure = cast<CallInstr>(instr_.src(5));
    const Param &block = closure->callee()->params()[1];
    require(block.pointee && block.mode == Mode::Global && closure->numSrcs() == 0,
            "a decoder that binds nothing, and declares the type of a block");
  }

  void takesSources(unsigned count) const {
    require(info(instr_.attr<AluOp>(Attr::AluOp)).numSrcs == count, "an op of as many sources");
  }

  /// What is stored is the first source whose shape the table leaves open.
  void checkWriteMask() const {
    const IntrinsicInfo &entry = info(instr_.op());
    for (unsigned i = 0; i < entry.numSrcs; ++i)
      if (entry.srcs[i].kind == Operand::Kind::Bits) {
        uint32_t mask = instr_.attr(Attr::WriteMask);
        return require(mask != 0 && mask >> instr_.src(i)->numComponents() == 0,
                       "a write mask of some of its value's components");
      }
  }

  void checkParam(std::span<const Param> params) const {
    uint32_t index = instr_.attr(Attr::ParamIndex);
    require(index < params.size() && params[index].bitSize == instr_.bitSize() &&
                params[index].numComponents == instr_.numComponents(),
            "a parameter of the result's size");
  }

  void checkReduction() const {
    auto op = instr_.attr<AluOp>(Attr::AluOp);
    require(has(op, AluTrait::Reduction), "an op that is associative and commutative");
    if (Operand::Kind kind = info(op).result.kind; kind == Operand::Kind::Float)
      require(instr_.bitSize() >= 16, "floats for this op");
    else if (kind != Operand::Kind::Bits)
      require(instr_.bitSize() >= 8, "integers for this op");
  }

  const IntrinsicInstr &instr_;
};

} // namespace

void checkIntrinsic(const IntrinsicInstr &instr, const Function &function) {
  if (has(instr.op(), IntrinsicTrait::Declared))
    return checkDriverOp(instr, function.shader());
  IntrinsicChecker checker(instr);
  checker.checkTable();
  checker.checkMemory(function);
  if (instr.op() == Intrinsic::load_deref || instr.op() == Intrinsic::store_deref)
    return;
  checker.checkImage();
  checker.checkInvocations();
  checker.checkRays();
  checker.checkHitObject();
  checker.checkCooperativeMatrix();
  checker.checkTensor();
  checkVendorIntrinsic(instr);
}

} // namespace spirnir
