// One model of a test. A case file, an AmberScript and a VkScript all become one, and an engine
// runs it without knowing which it was.
//
// Resources hold the only copy of every buffer and image. Commands refer to resources, shaders and
// pipelines by position. A reader returns a test only once every such reference, offset and range
// has been checked (Validate.cpp), so an engine trusts them.
#pragma once

#include "graphics/Image.h"
#include "graphics/State.h"
#include "interpret/Interpreter.h"
#include "script/Numbers.h"
#include "spirnir/ShaderInfo.h"
#include "spirnir/Translate.h"

#include <variant>

namespace spirnir::runner {

/// Of each of shaders, buffers, samplers and pipelines, and of one pipeline's bindings.
inline constexpr size_t kMaxDeclarations = 1024;
/// Of a draw, over all its instances.
inline constexpr uint64_t kMaxVertices = 1 << 22;

/// Where the numbers lie in one element of a buffer.
struct Element {
  struct Scalar {
    uint32_t offset;
    const Format *format;

    bool operator==(const Scalar &) const = default;
  };
  std::vector<Scalar> scalars;
  uint32_t stride = 0;
  /// The format that has the same numbers, if there is one.
  const graphics::TexelFormat *texel = nullptr;

  /// Of the number at a position in a list of them.
  uint64_t offsetOf(uint64_t index) const {
    return index / scalars.size() * stride + scalars[index % scalars.size()].offset;
  }
  const Format &formatOf(uint64_t index) const { return *scalars[index % scalars.size()].format; }
  bool operator==(const Element &) const = default;
};

/// A buffer or an image.
struct Resource {
  std::string name; ///< For messages.
  std::vector<uint8_t> bytes;
  Element element;
  std::optional<graphics::ImageShape> shape; ///< Only an image has one.
  uint32_t levels = 1, samples = 1;          ///< Of the image that it may yet become.
  /// The offsets at which it holds, or is expected to hold, an interpret::addressOfBuffer(), each
  /// with the resource that it points into.
  std::vector<std::pair<uint64_t, uint32_t>> addresses;
  const Format *shownAs = &Format::hex();

  graphics::Image image() { return {*shape, bytes.data()}; }
};

struct ShaderSource {
  enum class Language : uint8_t { Glsl, Hlsl, Assembly, Binary, File };

  Language language = Language::Glsl;
  std::string name;
  std::optional<Stage> stage; ///< A module with several entry points has none.
  std::string text;           ///< The bytes of a binary, or the path of a file.
  uint32_t line = 0;          ///< Where the text starts in the script; 0 if it is not in it.
  uint32_t version = 0;       ///< Of SPIR-V, as in a header; 0 for the tool's default.
};

struct PipelineStage {
  /// These stand for the least and the greatest size that the engine has.
  static constexpr uint32_t kSmallestSubgroup = kNone - 1, kLargestSubgroup = kNone;

  uint32_t shader = 0;
  Options options;                        ///< The entry point and its specialization.
  std::vector<std::string> optimizations; ///< Options of spirv-opt.
  uint32_t subgroupSize = 0;              ///< 0 for any.
  bool fullSubgroups = false, varyingSubgroups = false;
};

struct Binding {
  interpret::Descriptor at;
  /// A case leaves it to the shader.
  std::optional<DescriptorKind> kind;
  uint32_t resource = kNone;
  std::optional<graphics::Sampler> sampler;
  uint64_t offset = 0;
  std::optional<uint64_t> range; ///< To the end, if there is none.
  uint32_t baseLevel = 0;
};

struct Attachment {
  uint32_t resource = 0, level = 0;
};

struct VertexInput {
  uint32_t location = 0, resource = 0;
  const graphics::TexelFormat *format = nullptr;
  uint32_t offset = 0, stride = 0;
  bool perInstance = false;
};

struct Pipeline {
  uint32_t line = 0;
  bool isGraphics = false;
  std::vector<PipelineStage> stages;
  std::vector<Binding> bindings;
  uint32_t pushConstants = kNone, heap = kNone, payload = kNone; ///< Resources.
  graphics::PipelineState state;
  std::map<uint32_t, Attachment> colors; ///< By location.
  std::optional<Attachment> depthStencil;
  std::vector<Attachment> resolves; ///< One for each colour, or none.
};

/// Runs a pipeline's one shader. In a case file it may be of any stage.
struct Dispatch {
  uint32_t pipeline = 0;
  std::array<uint32_t, 3> groups = {1, 1, 1};
  uint32_t invocations = 1;
  interpret::Signals inputs;
  interpret::KernelLaunch kernel;
};

struct Draw {
  uint32_t pipeline = 0;
  graphics::DrawRange range;
  std::vector<VertexInput> inputs;
  uint32_t indices = kNone; ///< A resource.
};

struct Clear {
  uint32_t pipeline = 0;
  graphics::Color color{}, depthStencil = {1, 0};
};

struct Copy {
  uint32_t from = 0, to = 0;
};

struct Write {
  uint32_t resource = 0;
  uint64_t offset = 0;
  std::vector<uint8_t> bytes;
};

/// Runs the `length` commands after it `count` times. None of them is a Repeat.
struct Repeat {
  uint32_t count = 0, length = 0;
};

/// Some numbers at a byte offset into a resource.
struct Part {
  uint64_t offset = 0;
  Numbers numbers;
};

struct ExpectValues {
  uint32_t resource = 0;
  std::vector<Part> parts;
};

struct ExpectPixels {
  /// Whatever the tolerance, a channel may differ by this much of 1.0: half a step of 8 bits.
  static constexpr double kLeastTolerance = 0.002;

  uint32_t resource = 0;
  uint32_t x = 0, y = 0, width = 1, height = 1;
  unsigned channels = 4;
  /// In the script's units, in which `one` is a channel's 1.0. Integer formats are not scaled.
  graphics::Color color{}, tolerance{};
  double one = 1;
};

struct ExpectSame {
  enum class Measure : uint8_t { Bytes, RootMeanSquare, HistogramDistance };

  uint32_t resource = 0, reference = 0;
  Measure measure = Measure::Bytes;
  double tolerance = 0;
};

/// Some numbers at consecutive ports.
struct PortValues {
  interpret::Port first;
  Numbers numbers;

  interpret::Port port(size_t index) const {
    return first.advanced(index * (numbers.format->bitSize == 64 ? 2 : 1));
  }
};

/// These two are about the last Dispatch.
struct ExpectOutputs {
  std::vector<PortValues> outputs;
};
struct ExpectEvents {
  std::vector<std::string> events;
};

struct Command {
  uint32_t line = 0; ///< 0 in a case file.
  std::variant<Dispatch, Draw, Clear, Copy, Write, Repeat, ExpectValues, ExpectPixels, ExpectSame,
               ExpectOutputs, ExpectEvents>
      action;
};

/// What a script needs of a device, by its name in the script.
struct Requirement {
  enum class Kind : uint8_t { Feature, Property, DeviceExtension, InstanceExtension };

  Kind kind;
  std::string name;
  uint32_t line;
};

struct Test {
  explicit Test(const Limits &limits) : limits(limits), bytesLeft_(limits.memoryBytes) {}

  Limits limits;
  bool isCase = false;
  std::vector<Requirement> requirements;
  uint32_t timeoutMs = 0; ///< For one command on a device; 0 for the default.
  std::vector<ShaderSource> shaders;
  std::vector<Resource> resources;
  std::vector<Pipeline> pipelines;
  std::vector<Command> commands;

  /// Counts bytes against Limits::memoryBytes, which holds for the whole test. It may fail().
  void charge(uint64_t size, std::string_view what);
  /// Makes `bytes` at least so long, and charges for that.
  void grow(std::vector<uint8_t> &bytes, uint64_t size, std::string_view what);
  /// Makes a resource an image, of its element's format. What it holds stays. It may fail().
  void reshape(Resource &resource, graphics::ImageShape shape);

  /// The bytes of a buffer that a binding shows.
  std::span<uint8_t> bytesOf(const Binding &binding);
  /// Empty if the binding is not of an image or a texel buffer.
  std::optional<graphics::Image> imageOf(const Binding &binding);
  graphics::Image imageOf(Attachment attachment) {
    return resources[attachment.resource].image().from(attachment.level);
  }

private:
  uint64_t bytesLeft_;
};

} // namespace spirnir::runner
