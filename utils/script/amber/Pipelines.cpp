#include "script/amber/Reader.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>

using llvm::StringRef;

namespace spirnir::runner::amber {
namespace {

constexpr uint32_t kMaxLocation = 63;

/// Only what names a pass: a script must not make spirv-opt read or write other files.
bool isPassOption(StringRef option) {
  auto isPlain = [](char c) {
    return llvm::isLower(c) || llvm::isDigit(c) || c == '-' || c == '=';
  };
  return option == "-O" || option == "-Os" ||
         (option.starts_with("--") && option.size() > 3 && llvm::all_of(option, isPlain));
}

} // namespace

void Reader::readPipeline(bool isDerived) {
  Pipeline pipeline;
  PipelineEntry entry;
  if (!isDerived) {
    pipeline.isGraphics = in_.accept("graphics");
    if (!pipeline.isGraphics && !in_.accept("compute"))
      in_.expected("graphics or compute");
  }
  const Scanner start = in_;
  const StringRef name = in_.word("the pipeline's name");
  if (isDerived) {
    in_.expect("FROM");
    entry = pipelines_.use(in_);
    pipeline = test_.pipelines[entry.position];
  }
  pipeline.line = start.line();
  readBlock("PIPELINE", [&] { readPipelineLine(pipeline, entry); });
  if (pipeline.isGraphics)
    addDefaultAttachments(pipeline);
  entry.position = test_.pipelines.size();
  entry.clear = {.pipeline = entry.position};
  pipelines_.declare(start, name, std::move(entry));
  test_.pipelines.push_back(std::move(pipeline));
}

void Reader::addDefaultAttachments(Pipeline &pipeline) {
  auto shared = [&](const char *name, const char *format) {
    if (!buffers_.find(name))
      buffers_.declare(in_, name, addAttachment(test_, name, *graphics::TexelFormat::find(format)));
    return Attachment{*buffers_.find(name)};
  };
  if (pipeline.colors.empty())
    pipeline.colors[0] = shared("framebuffer", "B8G8R8A8_UNORM");
  if (!pipeline.depthStencil && (pipeline.state.depth.test || pipeline.state.stencilTest))
    pipeline.depthStencil = shared("depth_buffer", "D32_SFLOAT_S8_UINT");
}

void Reader::readPipelineLine(Pipeline &pipeline, PipelineEntry &entry) {
  if (in_.accept("ATTACH")) {
    readAttach(pipeline);
  } else if (in_.accept("BIND")) {
    readBind(pipeline);
  } else if (in_.accept("VERTEX_DATA")) {
    readVertexData(entry);
  } else if (in_.accept("INDEX_DATA")) {
    entry.indices = buffers_.use(in_);
  } else if (in_.accept("SUBGROUP")) {
    readSubgroup(readAttachedShader(pipeline));
  } else if (in_.accept("SHADER_OPTIMIZATION")) {
    std::vector<std::string> &options = readAttachedShader(pipeline).optimizations;
    options.clear();
    readBlock("SHADER_OPTIMIZATION", [&] {
      const StringRef pass = in_.word("");
      options.push_back(concat(pass.starts_with("-") ? "" : "--", pass.str()));
      if (!isPassOption(options.back()) || pass.size() > 64 || options.size() > 256)
        in_.reject("expected at most 256 passes of spirv-opt, such as --merge-return");
    });
  } else if (in_.peek() == "COMPILE_OPTIONS" || in_.peek() == "SET") {
    in_.reject(in_.peek().str(), " is for OpenCL C, which is not supported");
  } else if (!readState(pipeline.state)) {
    in_.reject("unknown command '", in_.peek().take_front(60).str(), "' in a pipeline");
  }
}

void Reader::readAttach(Pipeline &pipeline) {
  PipelineStage stage{.shader = shaders_.use(in_)};
  Options &options = stage.options;
  options.stage = in_.accept("TYPE") ? readShaderType() : test_.shaders[stage.shader].stage;
  if (!options.stage)
    in_.reject("a multi shader is attached with the TYPE of one stage");
  options.entryPoint = in_.accept("ENTRY_POINT") ? in_.word("an entry point").str() : "main";
  while (in_.accept("SPECIALIZE")) {
    Specialization constant{.id = in_.number("the ID of a constant")};
    in_.expect("AS");
    const std::optional<DataType> type = readDataType();
    if (!type || type->rows > 1 || type->isArray)
      in_.reject("a specialization constant has a scalar type, such as uint32");
    constant.size = type->scalar->bytes();
    constant.bits = in_.value(*type->scalar);
    std::erase_if(options.specializations, [&](auto &old) { return old.id == constant.id; });
    options.specializations.push_back(constant);
    if (options.specializations.size() > kMaxDeclarations)
      in_.reject("a shader may have at most ", kMaxDeclarations, " specializations");
  }
  // A derived pipeline replaces its parent's shader.
  std::erase_if(pipeline.stages, [&](auto &old) { return old.options.stage == options.stage; });
  pipeline.stages.push_back(std::move(stage));
}

PipelineStage &Reader::readAttachedShader(Pipeline &pipeline) {
  auto found = std::ranges::find(pipeline.stages, shaders_.use(in_), &PipelineStage::shader);
  if (found == pipeline.stages.end())
    in_.reject("the shader is not attached to this pipeline");
  return *found;
}

void Reader::readSubgroup(PipelineStage &stage) {
  readBlock("SUBGROUP", [&] {
    if (in_.accept("FULLY_POPULATED"))
      stage.fullSubgroups = readSwitch();
    else if (in_.accept("VARYING_SIZE"))
      stage.varyingSubgroups = readSwitch();
    else if (!in_.accept("REQUIRED_SIZE"))
      in_.expected("FULLY_POPULATED, VARYING_SIZE, REQUIRED_SIZE or END");
    else if (in_.accept("MIN"))
      stage.subgroupSize = PipelineStage::kSmallestSubgroup;
    else if (in_.accept("MAX"))
      stage.subgroupSize = PipelineStage::kLargestSubgroup;
    else
      stage.subgroupSize = in_.number("MIN, MAX or a size", 1, 128);
    if (stage.subgroupSize <= 128 && std::popcount(stage.subgroupSize) > 1)
      in_.reject("a subgroup's size is a power of two");
  });
}

void Reader::readBind(Pipeline &pipeline) {
  std::vector<Binding> bindings;
  const bool isArray = in_.peek().ends_with("_ARRAY");
  auto hasMore = [&](StringRef end) {
    return bindings.empty() ||
           (isArray && in_.peek() != end && bindings.size() <= kMaxDeclarations);
  };
  if (in_.accept("SAMPLER") || in_.accept("SAMPLER_ARRAY")) {
    while (hasMore("DESCRIPTOR_SET"))
      bindings.push_back({.kind = DescriptorKind::Sampler, .sampler = samplers_.use(in_)});
    readDescriptors(pipeline, std::move(bindings));
    return;
  }
  if (!in_.accept("BUFFER") && !in_.accept("BUFFER_ARRAY"))
    in_.expected("BUFFER, BUFFER_ARRAY, SAMPLER or SAMPLER_ARRAY");
  while (hasMore("AS"))
    bindings.push_back({.resource = buffers_.use(in_)});
  in_.expect("AS");

  const uint32_t resource = bindings.front().resource;
  if (!isArray && in_.accept("push_constant")) {
    pipeline.pushConstants = resource;
  } else if (!isArray && pipeline.isGraphics && in_.accept("color")) {
    in_.expect("LOCATION");
    Attachment &color = pipeline.colors[in_.number("a location", 0, kMaxLocation)];
    color = {resource, in_.accept("BASE_MIP_LEVEL") ? in_.number("a level") : 0};
  } else if (!isArray && pipeline.isGraphics && in_.accept("depth_stencil")) {
    pipeline.depthStencil = {resource};
  } else if (!isArray && pipeline.isGraphics && in_.accept("resolve")) {
    if (pipeline.resolves.size() > kMaxLocation)
      in_.reject("the pipeline has more resolve targets than there are locations");
    pipeline.resolves.push_back({resource});
  } else {
    // A shader cannot tell a dynamic offset from a fixed one.
    StringRef type = in_.peek();
    type.consume_back("_dynamic");
    const std::optional<DescriptorKind> kind = fromName<DescriptorKind>(
        type == "uniform" || type == "storage" ? type.str() + "_buffer" : in_.peek().str());
    if (!kind || kind == DescriptorKind::Sampler || kind > DescriptorKind::StorageBuffer)
      in_.expected(concat("a buffer type of a ", pipeline.isGraphics ? "graphics" : "compute",
                          " pipeline, such as storage or combined_image_sampler"));
    in_.word("");
    std::optional<graphics::Sampler> sampler;
    if (kind == DescriptorKind::CombinedImageSampler) {
      in_.expect("SAMPLER");
      sampler = samplers_.use(in_);
    }
    for (Binding &binding : bindings) {
      binding.kind = kind;
      binding.sampler = sampler;
    }
    readDescriptors(pipeline, std::move(bindings));
  }
}

void Reader::readDescriptors(Pipeline &pipeline, std::vector<Binding> bindings) {
  in_.expect("DESCRIPTOR_SET");
  const uint32_t set = in_.number("a set");
  in_.expect("BINDING");
  const uint32_t number = in_.number("a binding");
  const bool isBuffer = bindings.front().kind >= DescriptorKind::UniformBuffer;
  while (!in_.atEndOfLine()) {
    if (!isBuffer && in_.accept("BASE_MIP_LEVEL")) {
      const uint32_t level = in_.number("a level");
      for (Binding &binding : bindings)
        binding.baseLevel = level;
    } else if (isBuffer && (in_.accept("OFFSET") || in_.accept("DESCRIPTOR_OFFSET"))) {
      for (Binding &binding : bindings)
        binding.offset += in_.number("an offset for each buffer");
    } else if (isBuffer && in_.accept("DESCRIPTOR_RANGE")) {
      for (Binding &binding : bindings)
        if (!in_.accept("-1"))
          binding.range = in_.number("-1 or a size for each buffer,", 1);
    } else {
      in_.expected(isBuffer ? "OFFSET, DESCRIPTOR_OFFSET or DESCRIPTOR_RANGE" : "BASE_MIP_LEVEL");
    }
  }
  std::erase_if(pipeline.bindings,
                [&](const Binding &old) { return old.at.set == set && old.at.binding == number; });
  for (uint32_t i = 0; i < bindings.size(); ++i) {
    bindings[i].at = {set, number, i};
    bindingAt(pipeline.bindings, bindings[i].at) = bindings[i];
  }
}

void Reader::readVertexData(PipelineEntry &entry) {
  VertexInput input{.resource = buffers_.use(in_)};
  const Element &element = test_.resources[input.resource].element;
  in_.expect("LOCATION");
  input.location = in_.number("a location", 0, kMaxLocation);
  input.format = element.texel;
  input.stride = element.stride;
  std::optional<uint32_t> stride;
  while (!in_.atEndOfLine()) {
    if (in_.accept("RATE")) {
      input.perInstance = in_.accept("instance");
      if (!input.perInstance && !in_.accept("vertex"))
        in_.expected("vertex or instance");
    } else if (in_.accept("FORMAT")) {
      input.format = &readTexelFormat(in_);
      input.stride = input.format->bytes;
    } else if (in_.accept("OFFSET")) {
      input.offset = in_.number("an offset");
    } else if (in_.accept("STRIDE")) {
      stride = in_.number("a stride", 1);
    } else {
      in_.expected("RATE, FORMAT, OFFSET or STRIDE");
    }
  }
  input.stride = stride.value_or(input.stride);
  if (!input.format || !input.format->isColor())
    in_.reject("no vertex format has the buffer's data type; give a FORMAT");
  std::erase_if(entry.inputs,
                [&](const VertexInput &old) { return old.location == input.location; });
  entry.inputs.push_back(input);
}

} // namespace spirnir::runner::amber
