#include "text/Fields.h"

namespace spirnir::text {
namespace {

constexpr uint64_t kAlwaysShown = Field::kAlwaysShown;
constexpr std::string_view kMediump = "mediump", kArrayed = "arrayed", kShadow = "shadow",
                           kMultisampled = "multisampled", kSparse = "sparse", kBlock = "block",
                           kRowMajor = "row_major", kHasDimensions = "has_dimensions";

Fields withQualifiers(Fields fields, InterfaceInfo &io, Flags<Access> &access, bool &relaxed) {
  return fields.add({{"builtin", io.builtIn},
                     {"location", io.location, kNone},
                     {"component", io.component},
                     {"index", io.index},
                     {"interp", io.interpolation},
                     {io.flags},
                     {"stream", io.stream},
                     {"xfb_buffer", io.xfbBuffer, kNone},
                     {"xfb_offset", io.xfbOffset, kNone},
                     {"xfb_stride", io.xfbStride, kNone},
                     {"access", access},
                     {relaxed, kMediump}});
}

/// Whether zero says that there is nothing to tell, rather than being a value like any other.
bool zeroIsAbsent(Attr attr) {
  const AttrInfo &reading = info(attr);
  return attr == Attr::Align || attr == Attr::AlignOffset || attr == Attr::DualSourceIndex ||
         attr == Attr::ZeroInitialize || attr == Attr::Divergent || attr == Attr::Bank ||
         reading.kind == Field::Kind::FlagSet ||
         (reading.kind == Field::Kind::Enumerator &&
          (reading.names[0] == "none" || reading.names[0] == "None"));
}

} // namespace

Fields fieldsOf(VariableQualifiers &qualifiers) {
  return withQualifiers({{"set", qualifiers.set, kNone},
                         {"binding", qualifiers.binding, kNone},
                         {"input_attachment", qualifiers.inputAttachment, kNone},
                         {"offset", qualifiers.offset}},
                        qualifiers.io, qualifiers.access, qualifiers.relaxedPrecision);
}

Fields fieldsOf(Member &member, InterfaceInfo &io) {
  return withQualifiers({Field("offset", member.offset, kNone)}, io, member.access,
                        member.relaxedPrecision);
}

Fields fieldsOf(ImageInfo &image) {
  return {{"dim", image.dim, kAlwaysShown},
          {image.arrayed, kArrayed},
          {image.multisampled, kMultisampled},
          {image.shadow, kShadow},
          {"format", image.format}};
}

Fields fieldsOf(CooperativeMatrixInfo &matrix) {
  return {{"rows", matrix.rows, kAlwaysShown},
          {"columns", matrix.columns, kAlwaysShown},
          {"scope", matrix.scope, kAlwaysShown},
          {"use", matrix.use, kAlwaysShown}};
}

Fields fieldsOf(TensorInfo &tensor, TypeKind kind) {
  Fields fields{Field("dimensions", tensor.dimensions, kAlwaysShown)};
  if (kind == TypeKind::TensorLayout)
    return fields.add({Field("clamp_mode", tensor.clampMode)});
  uint8_t *order = tensor.permutation;
  return fields.add({{tensor.hasDimensions, kHasDimensions},
                     {"p0", order[0]},
                     {"p1", order[1]},
                     {"p2", order[2]},
                     {"p3", order[3]},
                     {"p4", order[4]}});
}

Fields fieldsOf(TexInfo &tex) {
  return {{"type", tex.resultKind, static_cast<uint64_t>(ScalarKind::Float)},
          {"component", tex.component, tex.op == TexOp::Tg4 ? kAlwaysShown : 0},
          {tex.sparse, kSparse}};
}

Fields fieldsOf(const IntrinsicInstr &intrinsic) {
  Fields fields;
  const Attr *attr = info(intrinsic.op()).attrs;
  for (uint32_t &word : intrinsic.attrs()) {
    fields.add({Field(name(*attr), word, info(*attr), zeroIsAbsent(*attr) ? 0 : kAlwaysShown)});
    ++attr;
  }
  return fields;
}

Fields layoutFields(uint32_t &stride, bool &rowMajor) {
  return {{"stride", stride}, {rowMajor, kRowMajor}};
}

Fields structFields(bool &block) { return {Field(block, kBlock)}; }

Fields derefFields(DerefKind kind, uint32_t &number) {
  if (kind != DerefKind::Cast && kind != DerefKind::PtrAsArray)
    return {};
  return {Field(kind == DerefKind::Cast ? "align" : "stride", number)};
}

Fields hintFields(std::optional<CfKind> kind, Hint &hint) {
  return {Field(!kind ? "inline" : kind == CfKind::If ? "flatten" : "unroll", hint)};
}

} // namespace spirnir::text
