#include "tool/Link.h"

#include "spirnir/Link.h"
#include "text/Symbols.h"

#include <algorithm>
#include <array>

namespace spirnir::tool {
namespace {

using Row = std::array<std::string, 4>;

std::string describe(const Variable *variable, const Type *type) {
  return variable ? printable(text::typeName(type) + " " + std::string(variable->name())) : "-";
}

std::string formatTable(Stage producer, Stage consumer, std::span<const LinkedVarying> varyings) {
  std::vector<Row> rows = {{"slot", std::string(name(producer)) + " output",
                            std::string(name(consumer)) + " input", "status"}};
  for (const LinkedVarying &varying : varyings)
    rows.push_back({name(varying.slot) +
                        (varying.component ? std::string{'.', "xyzw"[varying.component % 4]} : ""),
                    describe(varying.output, varying.outputType),
                    describe(varying.input, varying.inputType), std::string(name(varying.status))});
  constexpr size_t kWidestColumn = 40;
  std::array<size_t, 3> widths{};
  for (const Row &row : rows)
    for (size_t i = 0; i < widths.size(); ++i)
      widths[i] = std::clamp(row[i].size(), widths[i], kWidestColumn);
  std::string text;
  for (const Row &row : rows) {
    for (size_t i = 0; i < widths.size(); ++i)
      text += row[i] + std::string(widths[i] - std::min(widths[i], row[i].size()) + 2, ' ');
    text += row.back() + '\n';
  }
  return text;
}

} // namespace

llvm::Error linkPipeline(std::span<const ShaderPtr> shaders, const PassPlan &passes,
                         std::string &tables, llvm::StringRef path, llvm::raw_ostream &log) {
  tables.clear();
  if (shaders.size() < 2)
    return fail(Status::Usage, "", "--link needs two or more stages");
  std::vector<Shader *> stages;
  for (const ShaderPtr &shader : shaders)
    stages.push_back(shader.get());
  Diagnostics diagnostics;
  std::vector<StageLink> links;
  bool linked = linkShaders(stages, diagnostics, &links);
  for (const StageLink &link : links)
    if (linked || !link.varyings.empty())
      tables += (tables.empty() ? "" : "\n") +
                formatTable(link.producer->stage(), link.consumer->stage(), link.varyings);
  if (llvm::Error error = tell(diagnostics, path, log))
    return error;
  for (Shader *shader : stages) {
    if (llvm::Error error = verifyAfter("linking", *shader, path))
      return error;
    if (llvm::Error error = runPassesAndVerify(*shader, passes, path, log))
      return error;
  }
  return llvm::Error::success();
}

} // namespace spirnir::tool
