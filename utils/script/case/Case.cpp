// A case file: one shader, run once on what the case gives it.
#include "graphics/BoundImages.h"
#include "script/Read.h"
#include "script/Syntax.h"
#include "script/case/Kernel.h"
#include "script/case/Values.h"

#include <algorithm>

namespace spirnir::runner {
namespace {

constexpr uint32_t kFormatVersion = 1;

Numbers readTypedNumbers(Field &object) {
  std::optional<Numbers> numbers = readNumbers(object);
  if (!numbers || numbers->bytes.empty())
    object.reject("needs some values, as in \"f32\": [1.5] or \"hex\": \"0000c03f\"");
  return *numbers;
}

Specialization readSpecialization(Field &object) {
  Specialization constant{.id = object.get("id").number()};
  Numbers value = readTypedNumbers(object);
  if (value.bytes.size() > sizeof(constant.bits))
    object.reject("has more than 8 bytes");
  constant.size = value.bytes.size();
  constant.bits = Format::of(ScalarKind::Uint, 64).load(value.bytes, 0);
  object.rejectOtherKeys();
  return constant;
}

PortValues readPortValues(Field &object, uint32_t defaultInvocation) {
  interpret::Port port{.invocation = object.number("invocation", defaultInvocation),
                       .vertex = object.number("vertex", kNone),
                       .location = object.number("location", 0),
                       .index = object.number("index", 0)};
  std::optional<Field> builtIn = object.find("builtin");
  if (builtIn.has_value() == object.find("location").has_value())
    object.reject("needs either \"location\" or \"builtin\"");
  if (builtIn)
    port.builtIn = builtIn->choice<BuiltIn>("a built-in as SPIR-V does, such as Position");
  PortValues values{port.advanced(object.number("component", 0)), readTypedNumbers(object)};
  object.rejectOtherKeys();
  return values;
}

graphics::Sampler readSampler(Field &object) {
  graphics::Sampler sampler;
  for (auto [key, filter] : {std::pair("mag_filter", &sampler.magFilter),
                             {"min_filter", &sampler.minFilter},
                             {"mip_filter", &sampler.mipFilter}})
    if (std::optional<Field> field = object.find(key))
      *filter = field->choice<graphics::Filter>("nearest or linear");
  for (auto [key, lod] : {std::pair("lod_bias", &sampler.lodBias),
                          {"min_lod", &sampler.minLod},
                          {"max_lod", &sampler.maxLod}})
    if (std::optional<Field> field = object.find(key))
      *lod = static_cast<float>(std::clamp(field->real(), -1000.0, 1000.0));
  std::vector<Field> modes = object.elements("address");
  if (modes.size() > sampler.address.size())
    object.reject("has more than 3 address modes");
  for (size_t i = 0; !modes.empty() && i < sampler.address.size(); ++i)
    sampler.address[i] = modes[std::min(i, modes.size() - 1)].choice<graphics::AddressMode>(
        "an address mode, such as clamp_to_edge");
  if (std::optional<Field> border = object.find("border"))
    sampler.border = border->choice<graphics::BorderColor>("a colour, such as float_opaque_white");
  if (std::optional<Field> normalized = object.find("normalized"))
    sampler.normalized = normalized->truth();
  if (std::optional<Field> compare = object.find("compare")) {
    sampler.compares = true;
    sampler.compareOp = compare->choice<graphics::CompareOp>("a comparison, such as less");
  }
  object.rejectOtherKeys();
  return sampler;
}

graphics::ImageShape readShape(Field &object) {
  graphics::ImageShape shape;
  const std::vector<Field> size = object.get("size").elements();
  if (size.empty() || size.size() > shape.extent.size())
    object.reject("needs a \"size\" of 1, 2 or 3 numbers");
  for (size_t i = 0; i < size.size(); ++i)
    shape.extent[i] = size[i].number();
  shape.dim = static_cast<ImageDim>(size.size() - 1);
  if (std::optional<Field> dim = object.find("dim")) {
    const ImageDim plain = std::exchange(shape.dim, dim->choice<ImageDim>("a dimensionality"));
    const bool isCube = shape.dim == ImageDim::Cube && plain == ImageDim::Dim2D &&
                        shape.extent[0] == shape.extent[1];
    if (shape.dim != plain && !isCube && (shape.dim != ImageDim::Buffer || size.size() != 1))
      dim->reject("must fit the size: 1D or Buffer for one number, 2D for two, Cube for two that ",
                  "are equal, and 3D for three");
  }
  shape.arrayed = object.find("layers").has_value();
  if (shape.arrayed && (ImageDim::Dim3D | ImageDim::Buffer).has(shape.dim))
    object.reject("cannot have layers");
  // Whatever is past the limit stays past it.
  shape.layers =
      std::min(object.number("layers", 1), UINT32_MAX / 6) * (shape.dim == ImageDim::Cube ? 6 : 1);
  return shape;
}

/// Resources are declared first and filled later, since one may hold the address of another.
class ResourceReader {
public:
  ResourceReader(Test &test, Pipeline &pipeline) : test_(test), pipeline_(pipeline) {}

  uint32_t declare(Field object) {
    Resource &resource = test_.resources.emplace_back(Resource{.name = object.path()});
    if (std::optional<Field> name = object.find("name")) {
      resource.name = concat("\"", name->text(), "\"");
      if (!positions_.emplace(name->text(), objects_.size()).second)
        name->reject("is the name of another buffer too");
    }
    objects_.push_back(std::move(object));
    return objects_.size() - 1;
  }

  /// A kernel reaches its buffers through its arguments.
  void declareBuffer(const Field &field, bool isForKernel) {
    const uint32_t position = declare(field);
    Field &object = objects_.back();
    if (!isForKernel && (object.find("binding") || !object.find("name")))
      bind(object, position, "buffer");
  }

  void declareImage(const Field &field) {
    const uint32_t position = declare(field);
    Field &object = objects_.back();
    Binding &binding = bind(object, position, "image");
    if (std::optional<Field> sampler = object.find("sampler"))
      binding.sampler = readSampler(*sampler);
    const Field name = object.get("format");
    const graphics::TexelFormat *format = graphics::TexelFormat::find(name.text());
    if (!format)
      name.reject("must name an uncompressed format, such as R8G8B8A8_UNORM");
    Resource &resource = test_.resources.back();
    resource.element = elementOf(*format);
    resource.levels = object.number("levels", 1);
    test_.reshape(resource, readShape(object));
  }

  void declareSampler(Field &object) {
    Binding &binding = bind(object, kNone, "sampler");
    binding.sampler = readSampler(object);
  }

  void fillAll() {
    for (uint32_t i = 0; i < objects_.size(); ++i)
      fill(i, objects_[i]);
  }

private:
  Binding &bind(Field &object, uint32_t resource, const char *what) {
    const interpret::Descriptor at{object.number("set", 0), object.get("binding").number(),
                                   object.number("element", 0)};
    if (!bound_.insert(at).second)
      object.reject("is a second ", what, " at ", graphics::describe(at));
    if (resource != kNone)
      test_.resources[resource].name = graphics::describe(at);
    return pipeline_.bindings.emplace_back(Binding{.at = at, .resource = resource});
  }

  void fill(uint32_t position, Field &object) {
    Resource &resource = *(filling_ = &test_.resources[position]);
    std::vector<uint8_t> &bytes = resource.bytes;
    std::optional<Numbers> contents = readContents(object, 0);
    std::vector<Part> parts = readParts(object, "parts");
    if (!contents && parts.empty() && !resource.shape)
      object.reject("needs contents: \"zero\", \"hex\", \"parts\" or a list such as \"f32\"");
    if (contents)
      parts.insert(parts.begin(), {0, std::move(*contents)});
    for (const auto &[offset, numbers] : parts) {
      if (resource.shape && offset + numbers.bytes.size() > bytes.size())
        object.reject("has ", bytes.size(), " bytes, but is given ", numbers.bytes.size(),
                      " at offset ", offset);
      test_.grow(bytes, offset + numbers.bytes.size(), object.path());
      std::ranges::copy(numbers.bytes, bytes.data() + offset);
    }

    std::vector<Part> expected = readParts(object, "expect");
    for (const auto &[offset, numbers] : expected)
      if (offset + numbers.bytes.size() > bytes.size())
        object.reject("has ", bytes.size(), " bytes, but expects ", numbers.bytes.size(),
                      " at offset ", offset);
    if (!expected.empty() || !parts.empty())
      resource.shownAs = (expected.empty() ? parts : expected).front().numbers.format;
    if (std::optional<Field> format = object.find("print"))
      resource.shownAs = &readFormat(*format);
    object.rejectOtherKeys();
    test_.commands.push_back({.action = ExpectValues{position, std::move(expected)}});
  }

  /// A part with no offset follows the one before.
  std::vector<Part> readParts(Field &buffer, llvm::StringRef key) {
    std::vector<Part> parts;
    uint64_t end = 0;
    for (Field &object : buffer.elements(key)) {
      std::optional<Field> given = object.find("offset");
      const uint64_t offset = given ? given->number() : end;
      std::optional<Numbers> numbers = readContents(object, offset);
      object.rejectOtherKeys();
      parts.push_back({offset, numbers ? std::move(*numbers) : readTypedNumbers(object)});
      end = parts.back().offset + parts.back().numbers.bytes.size();
    }
    return parts;
  }

  std::optional<Numbers> readContents(Field &object, uint64_t offset) {
    std::optional<Numbers> numbers = readNumbers(object);
    std::optional<Field> zeros = object.find("zero"), target = object.find("address_of");
    if (numbers.has_value() + zeros.has_value() + target.has_value() > 1)
      object.reject("has more than one of a list of values, \"zero\" and \"address_of\"");
    if (zeros)
      test_.grow(numbers.emplace().bytes, zeros->number(), object.path());
    if (target) {
      auto found = positions_.find(target->text());
      if (found == positions_.end())
        target->reject("must be the \"name\" of a buffer");
      numbers = Numbers{&Format::of(ScalarKind::Uint, 64)};
      numbers->append(interpret::addressOfBuffer(found->second) + object.number("plus", 0));
      filling_->addresses.emplace_back(offset, found->second);
    }
    return numbers;
  }

  Test &test_;
  Pipeline &pipeline_;
  std::vector<Field> objects_; ///< One for each resource.
  std::map<std::string, size_t> positions_;
  std::set<interpret::Descriptor> bound_;
  Resource *filling_ = nullptr;
};

PipelineStage readShaderChoice(Field &root, Test &test) {
  ShaderSource &source = test.shaders.emplace_back();
  source.language = ShaderSource::Language::File;
  if (std::optional<Field> module = root.find("module"))
    source.text = module->text();
  PipelineStage stage{.subgroupSize = root.number("subgroup_size", 0)};
  if (std::optional<Field> entry = root.find("entry"))
    stage.options.entryPoint = entry->text();
  if (std::optional<Field> name = root.find("stage"))
    stage.options.stage = name->choice<Stage>("a stage, such as vertex");
  for (Field &object : root.elements("spec"))
    stage.options.specializations.push_back(readSpecialization(object));
  return stage;
}

Dispatch readDispatch(Field &root) {
  Dispatch dispatch{.invocations = root.number("invocations", 1)};
  if (std::optional<Field> groups = root.find("groups")) {
    std::vector<Field> counts = groups->elements();
    if (counts.size() != dispatch.groups.size())
      groups->reject("must have 3 numbers");
    for (size_t i = 0; i < counts.size(); ++i)
      dispatch.groups[i] = counts[i].number();
  }
  for (Field &object : root.elements("inputs")) {
    PortValues input = readPortValues(object, kNone);
    const Format &format = *input.numbers.format;
    for (size_t i = 0; i < input.numbers.size(); ++i)
      dispatch.inputs.set(input.port(i), input.numbers[i], format.kind, format.bitSize);
  }
  readKernelLaunch(root, dispatch);
  return dispatch;
}

void readResources(Field &root, Test &test, Pipeline &pipeline) {
  ResourceReader resources(test, pipeline);
  for (Field &object : root.elements("buffers"))
    resources.declareBuffer(object, root.find("args").has_value());
  for (auto [key, position] : {std::pair("push", &pipeline.pushConstants),
                               {"heap", &pipeline.heap},
                               {"payload", &pipeline.payload}})
    if (std::optional<Field> object = root.find(key))
      *position = resources.declare(*object);
  for (Field &object : root.elements("images"))
    resources.declareImage(object);
  for (Field &object : root.elements("samplers"))
    resources.declareSampler(object);
  resources.fillAll();
}

} // namespace

void readCase(llvm::StringRef text, Test &test) {
  llvm::json::Value document = parseJson(text);
  Field root(document, "");
  if (uint32_t version = root.number("version", kFormatVersion); version != kFormatVersion)
    fail("the case has version ", version, ", and this tool reads version ", kFormatVersion);
  test.isCase = true;
  Pipeline &pipeline = test.pipelines.emplace_back();
  pipeline.stages.push_back(readShaderChoice(root, test));
  test.commands.push_back({.action = readDispatch(root)});
  if (std::optional<Field> events = root.find("events")) {
    ExpectEvents expect;
    for (const Field &event : events->elements())
      expect.events.push_back(event.text());
    test.commands.push_back({.action = std::move(expect)});
  }
  readResources(root, test, pipeline);
  ExpectOutputs expect;
  for (Field &object : root.elements("outputs"))
    expect.outputs.push_back(readPortValues(object, 0));
  test.commands.push_back({.action = std::move(expect)});
  root.rejectOtherKeys();
}

} // namespace spirnir::runner
