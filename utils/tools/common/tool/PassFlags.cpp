#include "tool/PassFlags.h"

#include "passes/Registry.h"
#include "support/Failure.h"
#include "target/Target.h"
#include "tool/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace cl = llvm::cl;

namespace spirnir::tool {

llvm::Expected<TargetPtr> readTarget(llvm::StringRef path) {
  llvm::Expected<std::string> text = readText(path);
  if (!text)
    return text.takeError();
  Diagnostics diagnostics;
  TargetPtr target = parseTarget(*text, diagnostics);
  if (!target)
    return fail(Status::Usage, displayName(path), diagnostics.back().message);
  if (!target->hasName())
    target->setName(displayName(path));
  return target;
}

cl::ValuesClass PassFlags::memories() {
  return cl::values(clEnumValN(Ubo, "ubo", "Uniform buffers"),
                    clEnumValN(Ssbo, "ssbo", "Storage buffers"),
                    clEnumValN(PushConst, "push_const", "Push constants"),
                    clEnumValN(Shared, "shared", "Shared memory"),
                    clEnumValN(Scratch, "scratch", "Local and private variables"));
}

PassFlags::PassFlags()
    : names_("passes", cl::cat(optionCategory()), cl::value_desc("A,B"),
             cl::desc("Run these passes or pipelines, such as driver")),
      optimize_("O", cl::cat(optionCategory()),
                cl::desc("Run the performance pipeline, before any --passes")),
      printChanged_("print-changed", cl::cat(optionCategory()),
                    cl::desc("Print what each pass changes to standard error")),
      target_("target", cl::cat(optionCategory()), cl::value_desc("FILE.json"),
              cl::desc("Optimize and lower for the hardware that this file describes")),
      global_("global-addresses", cl::cat(optionCategory()), cl::CommaSeparated, memories(),
              cl::desc("Lower these to 64-bit global addresses")),
      deref_("keep-derefs", cl::cat(optionCategory()), cl::CommaSeparated, memories(),
             cl::desc("Do not lower these to offsets")),
      robust_("robust", cl::cat(optionCategory()), cl::CommaSeparated, memories(),
              cl::desc("Check the bounds of lowered accesses to these")) {}

llvm::Expected<PassPlan> PassFlags::get() const {
  PassPlan plan{.names = llvm::join(names_, ",")};
  if (optimize_)
    plan.names.insert(0, plan.names.empty() ? "performance" : "performance,");
  if (Diagnostics diagnostics; !guarded(diagnostics, [&] { checkPassList(plan.names); }))
    return fail(Status::Usage, "", "--passes: " + diagnostics.back().message);
  plan.printChanged = printChanged_;
  if (plan.printChanged && plan.names.empty())
    return fail(Status::Usage, "", "--print-changed needs -O or --passes, such as driver");
  if (global_.getBits() & deref_.getBits())
    return fail(Status::Usage, "", "--global-addresses and --keep-derefs name the same memory");
  if (plan.names.empty() && (global_.getBits() || deref_.getBits() || robust_.getBits()))
    return fail(Status::Usage, "",
                "--global-addresses, --keep-derefs and --robust need --passes, such as backend");

  if (target_.getNumOccurrences()) {
    if (llvm::Error error = readTarget(target_).moveInto(plan.target))
      return error;
    if (plan.names.empty())
      return fail(Status::Usage, "", "--target needs -O or --passes, such as backend");
  }

  LoweringOptions &options = plan.lowering;
  for (auto [kind, memory] :
       {std::pair(Ubo, &options.ubo), std::pair(Ssbo, &options.ssbo),
        std::pair(PushConst, &options.pushConstants), std::pair(Shared, &options.shared),
        std::pair(Scratch, &options.scratch)}) {
    if (global_.isSet(kind))
      memory->format = AddressFormat::Global64;
    if (deref_.isSet(kind))
      memory->format = AddressFormat::Deref;
    memory->robust = robust_.isSet(kind);
  }
  return plan;
}

} // namespace spirnir::tool
