// What is checked of a script once all of it has been read, since a later line may size a buffer.
#include "script/Read.h"
#include "script/Scanner.h"

#include "llvm/ADT/STLExtras.h"

namespace spirnir::runner {
namespace {

class Validator {
public:
  explicit Validator(Test &test) : test_(test), attached_(test.resources.size()) {}

  void run() {
    for (const Pipeline &pipeline : test_.pipelines)
      atLine(pipeline.line, [&] { checkAttachments(pipeline); });
    for (const Command &command : test_.commands)
      if (const auto *copy = std::get_if<Copy>(&command.action))
        atLine(command.line, [&] { sizeDestination(*copy); });
    for (const Pipeline &pipeline : test_.pipelines)
      atLine(pipeline.line, [&] {
        checkStages(pipeline);
        for (const Binding &binding : pipeline.bindings)
          checkBinding(pipeline, binding);
      });
    for (const Command &command : test_.commands)
      atLine(command.line,
             [&] { std::visit([&](const auto &action) { check(action); }, command.action); });
  }

private:
  /// As in Amber, the first pipeline that draws to an image decides its size.
  void attach(const Pipeline &pipeline, Attachment attachment, bool isColor) {
    Resource &resource = test_.resources[attachment.resource];
    const uint32_t width = pipeline.state.width, height = pipeline.state.height;
    if (attachment.level >= std::min(resource.levels, 15U))
      fail(resource.name, " has no level ", attachment.level);
    if (resource.shape && resource.shape->dim != ImageDim::Dim2D)
      fail(resource.name, " is an attachment, and so must be 2D");
    auto extentAt = [&](unsigned axis) { return resource.shape->extentAt(axis, attachment.level); };
    if (!attached_[attachment.resource] &&
        (!resource.shape || extentAt(0) != width || extentAt(1) != height))
      test_.reshape(resource,
                    {.extent = {width << attachment.level, height << attachment.level, 1}});
    attached_[attachment.resource] = true;
    if (extentAt(0) < width || extentAt(1) < height)
      fail(resource.name, " is ", extentAt(0), " by ", extentAt(1),
           " in an earlier pipeline, but this framebuffer is ", width, " by ", height);
    if (resource.shape->format->isColor() != isColor)
      fail(resource.name, " has format ", resource.shape->format->name, ", which is not for ",
           isColor ? "colour" : "depth or stencil");
  }

  void checkAttachments(const Pipeline &pipeline) {
    std::vector<uint32_t> samples;
    for (const auto &[location, color] : pipeline.colors) {
      attach(pipeline, color, true);
      samples.push_back(test_.resources[color.resource].samples);
    }
    if (pipeline.depthStencil) {
      attach(pipeline, *pipeline.depthStencil, false);
      samples.push_back(test_.resources[pipeline.depthStencil->resource].samples);
    }
    if (!llvm::all_equal(samples))
      fail("the attachments differ in their number of samples");
    if (!pipeline.resolves.empty() && pipeline.resolves.size() != pipeline.colors.size())
      fail("there must be one resolve target for each colour attachment, or none");
    for (auto [resolve, color] : llvm::zip(pipeline.resolves, pipeline.colors)) {
      attach(pipeline, resolve, true);
      const Resource &from = test_.resources[color.second.resource];
      const Resource &to = test_.resources[resolve.resource];
      if (from.samples == 1 || to.samples != 1 || from.shape->format != to.shape->format)
        fail(from.name, " cannot resolve to ", to.name, ": that needs one format, with several ",
             "samples in the first and one in the second");
    }
  }

  void sizeDestination(const Copy &copy) {
    const Resource &from = test_.resources[copy.from];
    Resource &to = test_.resources[copy.to];
    if (!to.bytes.empty())
      return;
    if (from.shape)
      test_.reshape(to, *from.shape);
    else
      test_.grow(to.bytes, from.bytes.size(), to.name);
  }

  static void checkStages(const Pipeline &pipeline) {
    auto has = [&](Stage wanted) {
      return llvm::any_of(pipeline.stages, [&](const PipelineStage &stage) {
        return stage.options.stage == wanted;
      });
    };
    if (const Stage needed = pipeline.isGraphics ? Stage::Vertex : Stage::Compute; !has(needed))
      fail("the pipeline has no ", needed, " shader");
    if (has(Stage::Compute) && pipeline.stages.size() > 1)
      fail("a compute shader must be the only one in its pipeline");
    if (has(Stage::TessCtrl) != has(Stage::TessEval))
      fail("a pipeline has both tessellation shaders or neither");
  }

  void checkBinding(const Pipeline &pipeline, const Binding &binding) {
    using enum DescriptorKind;
    if (binding.resource == kNone)
      return;
    Resource &resource = test_.resources[binding.resource];
    const bool isImage = (CombinedImageSampler | SampledImage | StorageImage).has(*binding.kind);
    if (isImage && resource.bytes.empty())
      test_.reshape(resource, {.extent = {pipeline.state.width, pipeline.state.height, 1}});
    if (isImage && !resource.shape)
      fail(resource.name, " is bound as an image, and so needs WIDTH and HEIGHT");
    if (binding.baseLevel >= resource.levels)
      fail(resource.name, " has no level ", binding.baseLevel);
    if ((UniformTexelBuffer | StorageTexelBuffer).has(*binding.kind) &&
        (!resource.element.texel || resource.element.texel->bytes != resource.element.stride))
      fail(resource.name, " cannot be a texel buffer: no format has its data type");
    checkRange(resource, binding.offset, binding.range.value_or(1));
  }

  static void checkRange(const Resource &resource, uint64_t offset, uint64_t size) {
    if (offset + size > resource.bytes.size())
      fail(resource.name, " has ", counted(resource.bytes.size(), "byte"), ", but needs ", size,
           " at offset ", offset);
  }

  const Resource &readable(uint32_t index) const {
    const Resource &resource = test_.resources[index];
    if (resource.samples > 1)
      fail(resource.name, " has several samples, so only a shader or a resolve can read it");
    return resource;
  }

  void checkAlike(uint32_t first, uint32_t second) const {
    const Resource &a = readable(first), &b = readable(second);
    if (a.bytes.size() != b.bytes.size() || a.bytes.empty())
      fail(a.name, " has ", counted(a.bytes.size(), "byte"), ", and ", b.name, " has ",
           b.bytes.size(), "; they must have the same number, and some");
    if (a.element != b.element)
      fail(a.name, " and ", b.name, " differ in their data type");
  }

  void check(const Copy &copy) const { checkAlike(copy.from, copy.to); }

  void check(const ExpectSame &expect) const {
    checkAlike(expect.resource, expect.reference);
    const Element &element = test_.resources[expect.resource].element;
    if (expect.measure == ExpectSame::Measure::HistogramDistance &&
        (element.scalars.size() != 4 || element.stride != 4))
      fail("histograms are compared only for formats with four channels of 8 bits");
  }

  void check(const ExpectValues &expect) const {
    for (const Part &part : expect.parts)
      checkRange(readable(expect.resource), part.offset, part.numbers.bytes.size());
  }

  void check(const ExpectPixels &expect) const {
    const Resource &resource = readable(expect.resource);
    if (!resource.shape)
      fail(resource.name, " is not an image, and no pipeline draws to it");
    const auto [width, height, depth] = resource.shape->extent;
    if (!expect.width || !expect.height || uint64_t{expect.x} + expect.width > width ||
        uint64_t{expect.y} + expect.height > height)
      fail("the rectangle of ", expect.width, " by ", expect.height, " at ", expect.x, ",",
           expect.y, " is empty, or not within ", resource.name, ", which is ", width, " by ",
           height);
  }

  void check(const Draw &draw) const {
    const graphics::DrawRange &range = draw.range;
    if (uint64_t{std::max(range.count, 1U)} * std::max(range.instances, 1U) > kMaxVertices)
      fail("a draw may have at most ", kMaxVertices, " vertices, over all its instances");
    if (range.first > UINT32_MAX - range.count ||
        range.firstInstance > UINT32_MAX - range.instances)
      fail("the draw's last vertex or instance has no 32-bit number");
    const bool tessellates = llvm::any_of(test_.pipelines[draw.pipeline].stages, [](auto &stage) {
      return stage.options.stage == Stage::TessEval;
    });
    if (tessellates != (range.topology == graphics::Topology::PatchList))
      fail("patches need tessellation shaders, and those take only patches");
    if (!range.indexed)
      return;
    if (draw.indices == kNone)
      fail("an indexed draw needs index data");
    const Resource &indices = test_.resources[draw.indices];
    const Format &format = indices.element.formatOf(0);
    if (format.isFloat() || format.bitSize > 32 || indices.element.stride != format.bytes())
      fail("the indices in ", indices.name, " must be integers of at most 32 bits");
    checkRange(indices, uint64_t{range.first} * format.bytes(), range.count * format.bytes());
  }

  /// The readers leave nothing open about the other commands.
  void check(const auto &) const {}

  Test &test_;
  std::vector<bool> attached_;
};

} // namespace

void validateScript(Test &test) { Validator(test).run(); }

} // namespace spirnir::runner
