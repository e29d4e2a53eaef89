#include "Sites.h"

#include "support/Failure.h"
#include "tool/Disassemble.h"

#include "llvm/ADT/StringExtras.h"

namespace spirnir::runner {

using interpret::Site;

void Sites::add(const ShaderPtr &shader, llvm::StringRef module) {
  shaders_.insert_or_assign(shader.get(), Entry{&shader, module});
}

std::string Sites::who(const Site &site) {
  if (site.pixel)
    return concat("pixel ", (*site.pixel)[0], ",", (*site.pixel)[1]);
  auto [x, y, z] = site.workgroup;
  return concat(x || y || z ? concat("workgroup ", x, ",", y, ",", z, " ") : "", "invocation ",
                site.invocation);
}

std::string Sites::describe(const Site &site) {
  Entry &entry = shaders_.at(&site.function->shader());
  if (entry.lines.empty())
    text::list({entry.shader, 1}).forEachLine([&](std::string_view line, const text::Mark *mark) {
      if (!mark || !mark->instr)
        return;
      llvm::SmallVector<llvm::StringRef> words;
      llvm::SplitString(line, words);
      entry.lines[mark->instr] = llvm::join(words, " ");
    });
  return concat(who(site), " in ",
                site.function->name().empty() ? "a function" : site.function->name(), ": ",
                entry.lines[site.instr]);
}

const report::ModuleText &Sites::textOf(const Site &site) {
  const Shader &shader = site.function->shader();
  Entry &entry = shaders_.at(&shader);
  if (!entry.text)
    entry.text = tool::disassemble(entry.module, shader.limits());
  return *entry.text;
}

std::string Sites::sourceOf(const Site &site, uint32_t wordOffset) {
  const report::ModuleText &text = textOf(site);
  const auto *instruction = text.find(wordOffset ? wordOffset : site.instr->wordOffset());
  return instruction ? text.describeSource(*instruction) : "";
}

void Sites::explain(Diagnostic &error, const Site &site) {
  if (!site.instr)
    return;
  error.message += "; " + describe(site);
  error.byteOffset = size_t{site.instr->wordOffset()} * sizeof(uint32_t);
  const report::ModuleText &text = textOf(site);
  if (const auto *instruction = text.find(site.instr->wordOffset());
      instruction && instruction->place.file != kNone) {
    error.file = text.files[instruction->place.file].name;
    error.line = instruction->place.line;
  }
}

} // namespace spirnir::runner
