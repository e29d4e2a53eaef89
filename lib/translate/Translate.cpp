// The public entry: pass 1, then pass 2 over the declarations and what the entry point reaches.
#include "analysis/Cfg.h"
#include "ir/BuiltIns.h"
#include "ir/OpenGl.h"
#include "spirv/Dialects.h"
#include "translate/DebugPrintf.h"
#include "translate/Declarations.h"
#include "translate/declare/Capabilities.h"
#include "translate/declare/ExecutionModes.h"
#include "translate/declare/ExtendedSets.h"
#include "translate/flow/Structurizer.h"

#include <algorithm>

namespace spirnir::translator {

Context::Context(const Module &module, const EntryPointInfo &entry, const Subset *subset,
                 const Options &options, Arena &scratch, Function &entryPoint,
                 Diagnostics &diagnostics)
    : module(module), entry(entry), subset(subset), options(options), scratch(scratch),
      shader(entryPoint.shader()), builder(entryPoint), types(*this), values(*this),
      prologue(*this), constants(*this), variables(*this), functions(*this), qualifiers(scratch),
      tables(*this), capabilities(*this), kernel(*this), diagnostics_(diagnostics),
      stage_(entry.stage) {}

void Context::addWarning(uint32_t wordOffset, std::string message) {
  if (options.strict)
    failWith(std::move(message), wordOffset);
  // A declaration may be read more than once.
  auto isSame = [&](const Diagnostic &earlier) {
    return earlier.byteOffset == size_t{wordOffset} * 4 && earlier.message == message;
  };
  if (std::ranges::any_of(std::span(diagnostics_).last(numWarnings_), isSame))
    return;
  // Finding the source line takes a walk over the module.
  constexpr unsigned kMostWarnings = 100;
  if (numWarnings_ == kMostWarnings)
    return;
  ++numWarnings_;
  Diagnostic &warning = diagnostics_.emplace_back();
  warning.severity = Severity::Warning;
  warning.message =
      numWarnings_ == kMostWarnings ? "there are too many warnings to report" : std::move(message);
  warning.byteOffset = size_t{wordOffset} * 4;
  module.locate(warning);
}

namespace {

/// Holds the tables of a module of some 600 IDs, so that most need no allocation besides their IR.
using TranslatorScratch = Scratch<size_t{64} << 10>;

bool isAskedFor(const EntryPointInfo &entry, const Options &options) {
  return (!options.entryPoint || *options.entryPoint == entry.name) &&
         (!options.stage || *options.stage == entry.stage);
}

const EntryPointInfo &selectEntryPoint(const Module &module, const Options &options) {
  auto matches = [&](const EntryPointInfo &entry) { return isAskedFor(entry, options); };
  std::span<const EntryPointInfo> entries = module.entryPoints();
  if (entries.size() == 1 && !options.entryPoint && !options.stage)
    return entries[0];
  auto count = std::ranges::count_if(entries, matches);
  if (count == 1)
    return *std::ranges::find_if(entries, matches);
  constexpr size_t kMostListed = 16;
  std::string known;
  for (const EntryPointInfo &entry : entries.first(std::min(entries.size(), kMostListed)))
    known += concat(known.empty() ? "" : ", ", "\"", entry.name, "\" (", entry.stage, ")");
  fail(count ? "more than one" : "no",
       " entry point has the name and stage asked for; the module has ", known);
}

void readMemoryModel(Context &ctx, Instruction inst) {
  auto addressing = inst.as<spv::AddressingModel>(0);
  auto model = inst.as<spv::MemoryModel>(1);
  if (ctx.isKernel()) {
    bool isNarrow = addressing == spv::AddressingModel::Physical32;
    if ((!isNarrow && addressing != spv::AddressingModel::Physical64) ||
        model != spv::MemoryModel::OpenCL)
      fail("a kernel needs the addressing model Physical32 or Physical64, and the memory model "
           "OpenCL");
    return ctx.shader.setMemoryModel(isNarrow ? MemoryModel::OpenCl32 : MemoryModel::OpenCl64);
  }
  if (addressing != spv::AddressingModel::Logical &&
      addressing != spv::AddressingModel::PhysicalStorageBuffer64)
    fail("the addressing model ", spv::describe(addressing), " is not supported");
  if (model != spv::MemoryModel::Simple && model != spv::MemoryModel::GLSL450 &&
      model != spv::MemoryModel::Vulkan)
    fail("the memory model ", spv::describe(model), " is not supported");
  ctx.shader.setMemoryModel(model == spv::MemoryModel::Vulkan ? MemoryModel::Vulkan
                                                              : MemoryModel::Glsl450);
}

void readPreamble(Context &ctx) {
  ArenaVector<const char *> capabilities(ctx.scratch, 8);
  bool saysShader = false;
  for (uint32_t offset : ctx.module.preamble()) {
    Instruction inst = ctx.module.at(offset);
    ctx.builder.setWordOffset(offset);
    if (inst.op() == Op::Capability) {
      auto capability = inst.as<spv::Capability>(0);
      capabilities.push(requireCapability(capability, ctx.stage(), ctx.options));
      if (capability == spv::Capability::AtomicStorage && !isForOpenGl(ctx.shader))
        fail("the capability AtomicStorage is not supported in ", ctx.shader.environment(),
             kTryOpenGl);
      ctx.capabilities.add(capability);
      saysShader |= capability == spv::Capability::Shader;
    } else if (inst.op() == Op::MemoryModel) {
      readMemoryModel(ctx, inst);
    } else if (inst.op() == Op::ExtInstImport) {
      importedSet(inst);
    } else {
      std::string_view extension = inst.string(0);
      requireExtension(extension);
      if (spv::isDialect(extension))
        capabilities.push(ctx.shader.arena().copy(extension));
    }
  }
  ctx.visit(ctx.entry.inst);
  if (ctx.isKernel() != (ctx.shader.environment() == Environment::OpenCl))
    fail("a ", ctx.stage(), " entry point cannot be translated for ", ctx.shader.environment());
  if (ctx.isKernel() && ctx.shader.memoryModel() == MemoryModel::Glsl450)
    fail("the module has no OpMemoryModel");
  auto model = ctx.entry.inst.as<spv::ExecutionModel>(0);
  if (saysShader)
    ctx.capabilities.use(model);
  else
    ctx.capabilities.use(spv::name(model), spv::capabilitiesFor(model));
  adoptCapabilities(ctx.shader, ctx.shader.arena().copy<const char *>(capabilities.from(0)));
  ctx.shader.setSpirvVersion(ctx.module.version());
  ctx.shader.setSubgroupSize(ctx.options.subgroupSize);
}

/// These are known only once every function has said which variables it uses.
void prependLateInitializers(Context &ctx) {
  Function &entry = *ctx.shader.entryPoint();
  Function &prelude = *ctx.shader.createFunction("initialize_globals");
  ctx.enterFunction(prelude);
  ctx.variables.storeLateInitializers();
  Builder(entry, Cursor::atStart(entry.startBlock())).call(&prelude, {});
}

void translateEntryPoint(Context &ctx) {
  const EntryPointInfo &entry = ctx.entry;
  readPreamble(ctx);
  if (ctx.module.functions().empty())
    failAt(entry.inst, "the module has no function; it may be truncated");
  readDeclarations(ctx);
  translateExecutionModes(ctx);
  ctx.visit(entry.inst);
  for (uint32_t operand = entry.firstInterfaceOperand(); entry.inst.has(operand); ++operand)
    ctx.variables.declareGlobal(entry.inst[operand], /*listed=*/true);
  ctx.functions.requireEntryPoint(entry.function());
  while (const FunctionInfo *function = ctx.functions.enterNext())
    translateBody(ctx, *function);
  if (ctx.variables.hasLateInitializers())
    prependLateInitializers(ctx);
  ctx.variables.finish();
  if (ctx.isKernel())
    ctx.kernel.finish();
  if (ctx.tables.hasCopies())
    ctx.tables.finish();
  ctx.qualifiers.finish(ctx);
}

/// What the entry points of a module share, where several are translated. The first reads every
/// declaration, which checks them all, and each later one only those that it can need.
struct Siblings {
  Reach reach;
  bool isFirst = true;
  bool hasSharedLayout = false;
};

ShaderPtr translateModule(const Module &module, const EntryPointInfo &entry, Siblings *siblings,
                          std::optional<Environment> environment, const Options &options,
                          Arena &scratch, Diagnostics &diagnostics, bool keepsDebugPrintf = false) {
  std::optional<Subset> subset;
  if (siblings && !std::exchange(siblings->isFirst, false))
    subset = siblings->reach.of(entry);
  ShaderPtr shader =
      Shader::create(entry.stage, entry.name, options.limits,
                     subset ? 1024 + 48 * subset->declarations.size() : module.expectedIrBytes());
  shader->setEnvironment(environment.value_or(entry.stage == Stage::Kernel ? Environment::OpenCl
                                                                           : Environment::Vulkan));
  Context ctx(module, entry, subset ? &*subset : nullptr, options, scratch,
              *shader->createFunction(entry.name), diagnostics);
  if (siblings && siblings->hasSharedLayout)
    ctx.types.allowSharedLayout();
  ctx.keepsDebugPrintf = keepsDebugPrintf;
  try {
    translateEntryPoint(ctx);
  } catch (Failure &failure) {
    module.place(failure, ctx.builder.wordOffset());
    module.locate(failure.diagnostic);
    throw;
  }
  if (siblings)
    siblings->hasSharedLayout = ctx.types.hasSharedLayout();
  if (module.mayHave(spv::Decoration::Sample) || module.mayHave(spv::Decoration::BuiltIn))
    shader->setSampleShading(declaresSampleShading(*shader));
  return shader;
}

} // namespace
} // namespace spirnir::translator

namespace spirnir {

ShaderPtr translate(std::span<const std::byte> bytes, const Options &options,
                    Diagnostics &diagnostics) {
  return translateFor(std::nullopt, bytes, options, diagnostics);
}

static ShaderPtr translateBytes(std::optional<Environment> environment,
                                std::span<const std::byte> bytes, const Options &options,
                                Diagnostics &diagnostics, bool keepsDebugPrintf) {
  ShaderPtr shader;
  guarded(diagnostics, [&] {
    translator::TranslatorScratch scratch(options.limits.memoryBytes);
    translator::Module module(bytes, options.limits, scratch);
    shader =
        translator::translateModule(module, translator::selectEntryPoint(module, options), nullptr,
                                    environment, options, scratch, diagnostics, keepsDebugPrintf);
  });
  return shader;
}

ShaderPtr translateFor(std::optional<Environment> environment, std::span<const std::byte> bytes,
                       const Options &options, Diagnostics &diagnostics) {
  return translateBytes(environment, bytes, options, diagnostics, false);
}

ShaderPtr translateWithDebugPrintf(std::optional<Environment> environment,
                                   std::span<const std::byte> bytes, const Options &options,
                                   Diagnostics &diagnostics) {
  return translateBytes(environment, bytes, options, diagnostics, true);
}

std::vector<ShaderPtr> translateEach(std::optional<Environment> environment,
                                     std::span<const std::byte> bytes, const Options &options,
                                     Diagnostics &diagnostics) {
  using namespace translator;
  std::vector<ShaderPtr> shaders;
  bool succeeded = guarded(diagnostics, [&] {
    Scratch<> shared(options.limits.memoryBytes);
    Module module(bytes, options.limits, shared);
    Siblings siblings{Reach(module, shared)};
    for (const EntryPointInfo &entry : module.entryPoints())
      if (isAskedFor(entry, options)) {
        TranslatorScratch scratch(options.limits.memoryBytes);
        shaders.push_back(
            translateModule(module, entry, &siblings, environment, options, scratch, diagnostics));
      }
    if (shaders.empty())
      selectEntryPoint(module, options); // It says what there is.
  });
  if (!succeeded)
    shaders.clear();
  return shaders;
}

std::vector<EntryPoint> listEntryPoints(std::span<const std::byte> bytes, Diagnostics &diagnostics,
                                        const Limits &limits) {
  std::vector<EntryPoint> entries;
  guarded(diagnostics, [&] {
    Scratch<> scratch(limits.memoryBytes);
    translator::Module module(bytes, limits, scratch);
    for (const translator::EntryPointInfo &entry : module.entryPoints())
      entries.push_back({std::string(entry.name), entry.stage});
  });
  return entries;
}

} // namespace spirnir
