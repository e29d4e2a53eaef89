#pragma once

#include "translate/Context.h"

namespace spirnir::translator {

/// Gives its name; fails by name if it is not supported, or if the device lacks it.
std::string_view requireCapability(spv::Capability capability, const Options &options);
/// Fails by name on an OpExtension or OpExtInstImport that is not supported.
void requireExtension(Instruction inst);

} // namespace spirnir::translator
