#include "Sites.h"

#include "interpret/Wave.h"
#include "support/Failure.h"
#include "text/Numbers.h"
#include "tool/Tool.h"

#include "llvm/ADT/StringExtras.h"

namespace spirnir::runner {
namespace {

ScalarKind kindOf(const Instr &instr, std::span<const uint64_t> value) {
  const auto *alu = dyn_cast<AluInstr>(&instr);
  switch (alu ? info(alu->op()).result.kind : Operand::Kind::Bits) {
  case Operand::Kind::Float: return ScalarKind::Float;
  case Operand::Kind::Int:
  case Operand::Kind::Uint: return ScalarKind::Int;
  default: return text::guessKind(value, instr.bitSize());
  }
}

} // namespace

Sites::Sites(const ShaderPtr &shader, llvm::raw_ostream &trace)
    : listing_(text::list({&shader, 1})), trace_(trace) {
  for (const text::Mark &mark : listing_.marks)
    if (mark.instr)
      lines_[mark.instr] = llvm::StringRef(listing_.text).substr(mark.begin).split('\n').first;
}

std::string Sites::describe(const interpret::Site &site) const {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(lines_.lookup(site.instr), words);
  auto [x, y, z] = site.workgroup;
  return concat(x || y || z ? concat("workgroup ", x, ",", y, ",", z, " ") : "", "invocation ",
                site.invocation, " in ",
                site.function->name().empty() ? "a function" : site.function->name(), ": ",
                llvm::join(words, " "));
}

void Sites::after(interpret::Wave &wave, const Instr &instr) {
  if (!instr.hasResult())
    return;
  wave.forEachLane([&](unsigned lane) {
    const Components value = wave.read(&instr, lane);
    auto components = std::span(value).first(instr.numComponents());
    std::string line = tool::printable(describe(wave.machine().site)) + " ->";
    for (uint64_t bits : components)
      text::appendLiteral(line += ' ', bits, instr.bitSize(), kindOf(instr, components));
    trace_ << line << '\n';
  });
}

} // namespace spirnir::runner
