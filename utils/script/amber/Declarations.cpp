#include "script/amber/Reader.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace spirnir::runner::amber {

void Reader::run() {
  while (in_.nextLine()) {
    atLine(in_.line(), [&] { readStatement(); });
    in_.endLine();
  }
}

void Reader::readStatement() {
  if (in_.accept("SHADER")) {
    readShader();
  } else if (in_.accept("BUFFER")) {
    readBuffer(/*isImage=*/false);
  } else if (in_.accept("IMAGE")) {
    readBuffer(/*isImage=*/true);
  } else if (in_.accept("SAMPLER")) {
    readSampler();
  } else if (in_.accept("STRUCT")) {
    readStruct();
  } else if (in_.accept("PIPELINE")) {
    readPipeline(/*isDerived=*/false);
  } else if (in_.accept("DERIVE_PIPELINE")) {
    readPipeline(/*isDerived=*/true);
  } else if (in_.accept("REPEAT")) {
    readRepeat();
  } else if (in_.accept("DEVICE_FEATURE")) {
    readRequirement(Requirement::Kind::Feature);
  } else if (in_.accept("DEVICE_PROPERTY")) {
    readRequirement(Requirement::Kind::Property);
  } else if (in_.accept("DEVICE_EXTENSION")) {
    readRequirement(Requirement::Kind::DeviceExtension);
  } else if (in_.accept("INSTANCE_EXTENSION")) {
    readRequirement(Requirement::Kind::InstanceExtension);
  } else if (in_.accept("SET")) {
    in_.expect("ENGINE_DATA");
    in_.expect("fence_timeout_ms");
    test_.timeoutMs = in_.number("a time in milliseconds");
  } else if (in_.accept("VIRTUAL_FILE")) {
    const StringRef path = in_.word("a path");
    const uint32_t line = in_.line() + 1;
    virtualFiles_.declare(in_, path,
                          {.text = readVerbatimBlock("VIRTUAL_FILE").str(), .line = line});
  } else if (in_.accept("ACCELERATION_STRUCTURE")) {
    in_.reject("ACCELERATION_STRUCTURE is not supported: no engine traces rays");
  } else if (!readCommand()) {
    in_.reject("unknown command '", in_.peek().take_front(60).str(), "'");
  }
}

void Reader::readBlock(const char *what, llvm::function_ref<void()> readLine) {
  const Scanner start = in_;
  while (true) {
    in_.endLine();
    if (!in_.nextLine())
      start.reject(what, " has no END");
    if (in_.accept("END"))
      return;
    atLine(in_.line(), readLine);
  }
}

StringRef Reader::readVerbatimBlock(const char *what) {
  const Scanner start = in_;
  const StringRef text =
      in_.takeLines([](StringRef line) { return line.split('#').first.trim() == "END"; });
  if (!in_.accept("END"))
    start.reject(what, " has no END");
  return text;
}

bool Reader::readSwitch() {
  if (in_.accept("on"))
    return true;
  if (!in_.accept("off"))
    in_.expected("on or off");
  return false;
}

void Reader::readRequirement(Requirement::Kind kind) {
  if (kind == Requirement::Kind::Feature && !isFeatureName(in_.peek()))
    in_.expected("a feature, such as shaderInt64 or Float16Int8Features.shaderInt8");
  test_.requirements.push_back({kind, in_.word("a name").str(), in_.line()});
}

std::optional<Stage> Reader::readShaderType() {
  constexpr std::pair<StringRef, Stage> kTypes[] = {{"vertex", Stage::Vertex},
                                                    {"tessellation_control", Stage::TessCtrl},
                                                    {"tessellation_evaluation", Stage::TessEval},
                                                    {"geometry", Stage::Geometry},
                                                    {"fragment", Stage::Fragment},
                                                    {"compute", Stage::Compute}};
  for (auto [name, stage] : kTypes)
    if (in_.accept(name))
      return stage;
  if (!in_.accept("multi"))
    in_.expected("vertex, tessellation_control, tessellation_evaluation, geometry, fragment, "
                 "compute or multi");
  return std::nullopt;
}

void Reader::readShader() {
  using enum ShaderSource::Language;
  ShaderSource source{.stage = readShaderType()};
  source.name = in_.word("the shader's name");
  shaders_.declare(in_, source.name, test_.shaders.size());
  if (in_.accept("PASSTHROUGH")) {
    if (source.stage != Stage::Vertex)
      in_.reject("only a vertex shader can be PASSTHROUGH");
    test_.shaders.push_back(passthroughShader(source.name));
    return;
  }
  const bool isHex = in_.accept("SPIRV-HEX");
  if (isHex || in_.accept("SPIRV-BIN"))
    source.language = Binary;
  else if (in_.accept("SPIRV-ASM"))
    source.language = Assembly;
  else if (source.stage && in_.accept("HLSL"))
    source.language = Hlsl;
  else if (!source.stage || !in_.accept("GLSL"))
    in_.expected(source.stage ? "GLSL, HLSL, SPIRV-ASM, SPIRV-HEX, SPIRV-BIN or PASSTHROUGH"
                              : "SPIRV-ASM, SPIRV-HEX or SPIRV-BIN");
  if (in_.accept("TARGET_ENV")) {
    source.version = parseTargetEnvironment(in_.peek()).value_or(0);
    if (!source.version)
      in_.expected("an environment, such as spv1.3 or vulkan1.1");
    in_.word("");
  }

  const bool isText = isHex || source.language != Binary;
  if (in_.accept("FILE")) {
    source.text = readFile_(in_.word("a path"), isText);
  } else if (!isText) {
    in_.expected("FILE");
  } else if (in_.accept("VIRTUAL_FILE")) {
    const ShaderSource &file = virtualFiles_.use(in_);
    source.text = file.text;
    source.line = file.line;
  } else {
    source.line = in_.line() + 1;
    source.text = readVerbatimBlock("SHADER");
  }
  test_.charge(source.text.size(), "the shader's text");
  if (isHex)
    source.text = readHexModule(source.text, std::max(source.line, 1U));
  test_.shaders.push_back(std::move(source));
}

void Reader::readSampler() {
  using namespace graphics;
  const StringRef name = in_.word("the sampler's name");
  Sampler sampler{.maxLod = 1};
  while (!in_.atEndOfLine()) {
    if (in_.accept("MAG_FILTER"))
      sampler.magFilter = in_.choice<Filter>();
    else if (in_.accept("MIN_FILTER"))
      sampler.minFilter = in_.choice<Filter>();
    else if (in_.accept("ADDRESS_MODE_U"))
      sampler.address[0] = in_.choice<AddressMode>();
    else if (in_.accept("ADDRESS_MODE_V"))
      sampler.address[1] = in_.choice<AddressMode>();
    else if (in_.accept("ADDRESS_MODE_W"))
      sampler.address[2] = in_.choice<AddressMode>();
    else if (in_.accept("BORDER_COLOR"))
      sampler.border = in_.choice<BorderColor>();
    else if (in_.accept("MIN_LOD"))
      sampler.minLod = in_.real("a level of detail");
    else if (in_.accept("MAX_LOD"))
      sampler.maxLod = in_.real("a level of detail");
    else if (in_.accept("NORMALIZED_COORDS"))
      sampler.normalized = true;
    else if (in_.accept("UNNORMALIZED_COORDS"))
      sampler.normalized = false;
    else if (in_.accept("COMPARE"))
      sampler.compares = readSwitch();
    else if (in_.accept("COMPARE_OP"))
      sampler.compareOp = in_.choice<CompareOp>();
    else
      in_.expected("an option of SAMPLER");
  }
  if (!sampler.normalized)
    sampler.minLod = sampler.maxLod = 0;
  if (sampler.minLod > sampler.maxLod)
    in_.reject("MIN_LOD is above MAX_LOD");
  samplers_.declare(in_, name, sampler);
}

} // namespace spirnir::runner::amber

void spirnir::runner::readAmberScript(StringRef text, Test &test, FileReader readFile) {
  amber::Reader(text, test, readFile).run();
}
