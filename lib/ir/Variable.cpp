#include "spirnir/Variable.h"
#include "ir/BuiltIns.h"

namespace spirnir {
namespace {

std::string builtInSlotName(Slot slot) {
  static constexpr const char *kNames[][2] = {
      {"", ""},
#define SPIRNIR_BUILT_IN(id, input, output, ...) {input, output},
#include "spirnir/BuiltIns.def"
  };
  // Options::viewIndexIsInput makes an input of what the table has as a system value.
  if (slot == Slot{Slot::Kind::BuiltInInput, static_cast<uint32_t>(BuiltIn::ViewIndex)})
    return "VARYING_SLOT_VIEW_INDEX";
  return kNames[slot.index][slot.kind == Slot::Kind::BuiltInOutput];
}

} // namespace

std::string name(Slot slot) {
  switch (slot.kind) {
  case Slot::Kind::None: return "";
  case Slot::Kind::VertexAttribute: return "VERT_ATTRIB_GENERIC" + std::to_string(slot.index);
  case Slot::Kind::Varying: return "VARYING_SLOT_VAR" + std::to_string(slot.index);
  case Slot::Kind::PatchVarying: return "VARYING_SLOT_PATCH" + std::to_string(slot.index);
  case Slot::Kind::FragmentData: return "FRAG_RESULT_DATA" + std::to_string(slot.index);
  default: return builtInSlotName(slot);
  }
}

Slot Variable::slot(Stage stage) const { return slotOf(io_, mode_, stage); }

Slot slotOf(const InterfaceInfo &io, Mode mode, Stage stage) {
  if (!isInterfaceMode(mode))
    return {};
  bool output = mode == Mode::ShaderOut;
  if (io.builtIn != BuiltIn::None) {
    Slot::Kind kind = mode == Mode::SystemValue ? Slot::Kind::SystemValue
                      : output                  ? Slot::Kind::BuiltInOutput
                                                : Slot::Kind::BuiltInInput;
    return {kind, static_cast<uint32_t>(io.builtIn)};
  }
  if (stage == Stage::Vertex && !output)
    return {Slot::Kind::VertexAttribute, io.location};
  if (stage == Stage::Fragment && output)
    return {Slot::Kind::FragmentData, io.location};
  return {io.flags.has(IoFlag::Patch) ? Slot::Kind::PatchVarying : Slot::Kind::Varying,
          io.location};
}

} // namespace spirnir
