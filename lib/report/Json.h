// The pieces of the JSON report, which the HTML pages embed too.
#pragma once

#include "spirnir/Shader.h"

#include "llvm/Support/JSON.h"

namespace spirnir::report {

/// Takes any bytes. Beyond what JSON asks, it escapes what could command a terminal or end a
/// script element.
void writeString(llvm::json::OStream &json, std::string_view text);
void writeString(llvm::json::OStream &json, llvm::StringRef key, std::string_view text);

/// Into an object that is open.
void writeVariableFields(llvm::json::OStream &json, const Variable &variable, Stage stage);

} // namespace spirnir::report
