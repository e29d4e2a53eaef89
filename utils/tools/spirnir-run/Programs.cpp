#include "Programs.h"

#include "Compile.h"
#include "support/Failure.h"
#include "tool/IrText.h"
#include "tool/Link.h"
#include "tool/Module.h"
#include "translate/DebugPrintf.h"

using llvm::Error, llvm::Expected, llvm::StringRef;

namespace spirnir::runner {
namespace {

using tool::Status;

Expected<ShaderPtr> parseShader(const tool::ShaderFile &file, const Options &options) {
  std::vector<ShaderPtr> shaders;
  if (Error error = tool::toShaders(file, options.limits).moveInto(shaders))
    return error;
  if (!options.specializations.empty())
    return tool::fail(Status::Refused, file.name,
                      "the case has \"spec\", but the constants of IR text are already fixed");
  std::erase_if(shaders, [&](const ShaderPtr &shader) {
    return (options.entryPoint && shader->name() != *options.entryPoint) ||
           (options.stage && shader->stage() != *options.stage);
  });
  if (shaders.size() != 1)
    return tool::fail(Status::Refused, file.name,
                      concat(shaders.size(), " shaders match the case's \"entry\" and \"stage\"; "
                                             "exactly one must"));
  return std::move(shaders.front());
}

} // namespace

Expected<const Program &> Programs::get(uint32_t position) {
  if (auto found = programs_.find(position); found != programs_.end())
    return found->second;
  const Pipeline &pipeline = session_.test.pipelines[position];
  const Settings &settings = session_.settings;
  Program program;
  for (const PipelineStage &stage : pipeline.stages)
    if (Error error = addStage(program, stage))
      return error;
  if (settings.link && program.shaders.size() > 1) {
    std::string tables;
    if (Error error = tool::linkPipeline(program.shaders, settings.passes, tables,
                                         session_.place(pipeline.line), session_.log))
      return error;
  } else if (!settings.original) {
    for (auto [shader, place] : llvm::zip(program.shaders, program.places))
      if (Error error = tool::runPassesAndVerify(*shader, settings.passes, place, session_.log))
        return error;
  }
  return programs_[position] = std::move(program);
}

Expected<std::string> Programs::moduleOf(const PipelineStage &stage, StringRef place) {
  std::string &module = modules_[stage.shader];
  if (module.empty())
    if (Error error = compile(session_, session_.test.shaders[stage.shader]).moveInto(module))
      return error;
  if (stage.optimizations.empty())
    return module;
  return optimize(module, stage.optimizations, place);
}

Error Programs::addStage(Program &program, const PipelineStage &stage) {
  const Settings &settings = session_.settings;
  const ShaderSource &source = session_.test.shaders[stage.shader];
  Options options = stage.options;
  options.limits = settings.limits;
  std::string &place = program.places.emplace_back();
  std::string &module = program.modules.emplace_back();
  ShaderPtr &shader = program.shaders.emplace_back();

  if (source.language == ShaderSource::Language::File) {
    place = settings.module.empty() ? pathFrom(session_.path, source.text) : settings.module;
    Expected<tool::ShaderFile> file = tool::readShaderFile(place);
    if (!file)
      return file.takeError();
    if (file->holdsIr() && !settings.original)
      return parseShader(*file, options).moveInto(shader);
    if (Error error = tool::toModule(std::move(*file)).moveInto(module))
      return error;
  } else {
    place = placeOf(session_, source);
    if (Error error = moduleOf(stage, place).moveInto(module))
      return error;
  }

  Diagnostics diagnostics;
  shader = (settings.gpu ? translateFor : translateWithDebugPrintf)(
      settings.environment, std::as_bytes(std::span(module)), options, diagnostics);
  // A script says all that a device needs, so the translator has no say in whether it runs.
  if (settings.original && !session_.test.isCase)
    return Error::success();
  if (Error error = tool::tell(diagnostics, place, session_.log))
    return error;
  return tool::verifyAfter("translation", *shader, place);
}

} // namespace spirnir::runner
