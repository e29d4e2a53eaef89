#include "emit/module/RayDialects.h"
#include "support/Failure.h"

namespace spirnir::emit {

using spv::Op;

Op inDialect(Op op, const Capabilities &capabilities) {
  if (hasNvHitObjects(capabilities) ||
      !llvm::is_contained(spv::capabilitiesFor(op), Capability::ShaderInvocationReorderNV))
    return op;
  std::string_view name = spv::name(op);
  name.remove_suffix(std::string_view("NV").size());
  return spv::fromName<Op>(concat(name, "EXT")).value_or(op);
}

RayValueInfo infoOf(RayValue value) {
  switch (value) {
#define SPIRNIR_RAY_VALUE(id, kind, components, columns, query, nv, ext)                           \
  case RayValue::id: return {ScalarKind::kind, components, columns, Op::query, Op::nv, Op::ext};
#include "spirv/Opcodes.def"
  }
  return {};
}

} // namespace spirnir::emit
