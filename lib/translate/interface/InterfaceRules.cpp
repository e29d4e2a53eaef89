// Vulkan's rules about one input or output. A built-in of the wrong type is refused; breaking any
// other of these leaves the meaning plain, and gets a warning.
#include "ir/BuiltIns.h"
#include "translate/Context.h"

#include <algorithm>

namespace spirnir::translator {
namespace {

bool isOfType(const Type *type, BuiltInType wanted) {
  if (wanted.around != TypeKind::Void) {
    if (!type->is(wanted.around))
      return false;
    // Some have an array for each view.
    type = wanted.around == TypeKind::Array ? type->withoutArrays() : type->element();
  }
  ScalarKind kind = type->scalarKind() == ScalarKind::Uint ? ScalarKind::Int : type->scalarKind();
  return type->isValue() && kind == wanted.kind && type->numComponents() == wanted.components;
}

/// What is wrong with a variable that has a location, or null.
const char *faultOfVarying(const Variable &variable, Stage stage) {
  const InterfaceInfo &io = variable.io();
  const Type *inner = variable.type()->withoutArrays();
  bool output = variable.mode() == Mode::ShaderOut;
  if (inner->bitSize() == 1)
    return "is a boolean, which only a built-in may be";

  bool interpolated =
      io.interpolation != Interpolation::Smooth || io.flags.has(IoFlag::Centroid | IoFlag::Sample);
  if (interpolated && stage == (output ? Stage::Fragment : Stage::Vertex))
    return "has an interpolation decoration, which means nothing on a vertex input or a fragment "
           "output";
  if (stage == Stage::Fragment && !output && inner->isValue() &&
      (inner->scalarKind() < ScalarKind::Float || inner->bitSize() == 64) &&
      (io.interpolation == Interpolation::Smooth ||
       io.interpolation == Interpolation::NoPerspective) &&
      !io.flags.has(IoFlag::PerVertex | IoFlag::PerPrimitive))
    return "cannot be interpolated, and should be Flat (VUID-StandaloneSpirv-Flat-04744)";
  auto hasLocation = [](const Member &member) { return member.io && member.io->location != kNone; };
  if (inner->is(TypeKind::Struct) && std::ranges::any_of(inner->members(), hasLocation))
    return "stays one variable, so the Location of a member does not move it "
           "(VUID-StandaloneSpirv-Location-04918)";
  return nullptr;
}

} // namespace

void Interface::checkRules(const Declared &declared) {
  Variable &variable = *declared.node->variable;
  InterfaceInfo &io = variable.io();
  Stage stage = ctx_.stage();
  auto warn = [&](const char *fault) {
    ctx_.warn(declared.node->offset, describe(declared), " ", fault);
  };
  if (io.index && (stage != Stage::Fragment || variable.mode() != Mode::ShaderOut)) {
    warn("has an Index, which is ignored on all but a fragment output");
    io.index = 0;
  }
  if (io.builtIn == BuiltIn::None) {
    if (io.component && !variable.type()->withoutArrays()->isValue())
      fail(describe(declared),
           " has a Component, which only scalars, vectors and arrays of them may have");
    if (const char *fault = faultOfVarying(variable, stage))
      warn(fault);
    return takeLocations(declared);
  }
  if (BuiltInType wanted = typeOfBuiltIn(io.builtIn); !isOfType(variable.slotType(stage), wanted))
    fail("the built-in ", io.builtIn, " on ", describe(declared),
         " has the wrong type: it must be ",
         wanted.around == TypeKind::Array    ? "an array of "
         : wanted.around == TypeKind::Matrix ? "a matrix of "
                                             : "",
         wanted.components, " x ", wanted.kind);
}

} // namespace spirnir::translator
