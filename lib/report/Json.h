// The pieces of the JSON report, which the HTML pages embed too.
#pragma once

#include "spirnir/Shader.h"

#include "llvm/Support/JSON.h"

namespace spirnir::report {

/// Takes any bytes. Beyond what JSON asks, it escapes what could command a terminal or end a
/// script element.
void writeString(llvm::json::OStream &json, std::string_view text);
void writeString(llvm::json::OStream &json, llvm::StringRef key, std::string_view text);

/// As an array of names, which is left out when it is empty.
template <class E> void writeFlags(llvm::json::OStream &json, llvm::StringRef key, Flags<E> flags) {
  if (flags.empty())
    return;
  json.attributeArray(key, [&] {
    for (size_t bit = 0; bit < std::size(EnumNames<E>::all); ++bit)
      if (flags.has(static_cast<E>(bit)))
        writeString(json, EnumNames<E>::all[bit]);
  });
}

/// An array with an object for each item. It is left out when there are none.
template <class Items, class Fields>
void writeObjects(llvm::json::OStream &json, llvm::StringRef key, const Items &items,
                  Fields fields) {
  if (!std::empty(items))
    json.attributeArray(key, [&] {
      for (const auto &item : items)
        json.object([&] { fields(item); });
    });
}

/// JSON has no infinity and no NaN, so those are strings.
llvm::json::Value numberOf(uint64_t bits, const Type *type);

/// These write into an object that is open.
void writeInfo(llvm::json::OStream &json, const Shader &shader);
void writeProgramResources(llvm::json::OStream &json, const Shader &shader);
void writeVariableFields(llvm::json::OStream &json, const Variable &variable, Stage stage);

} // namespace spirnir::report
