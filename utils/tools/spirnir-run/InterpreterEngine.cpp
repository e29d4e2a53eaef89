// Runs commands on the interpreter, which works on the test's resources in place.
#include "Engine.h"
#include "Programs.h"
#include "graphics/BoundImages.h"
#include "graphics/Draw.h"
#include "inspect/Inspector.h"
#include "inspect/KernelPrintf.h"
#include "script/Scanner.h"

using llvm::Error, llvm::Expected;

namespace spirnir::runner {
namespace {

using interpret::Buffer;

/// What a script's MIN and MAX mean here.
constexpr uint32_t kSmallestSubgroup = 4, kLargestSubgroup = 64;

class InterpreterEngine final : public Engine {
public:
  explicit InterpreterEngine(Session &session)
      : session_(session), test_(session.test), programs_(session) {}

  Error dispatch(const Dispatch &dispatch, uint32_t line, interpret::Outcome &outcome) override {
    return run(dispatch.pipeline, line, outcome, [&](const Program &program, interpret::Job &job) {
      job.groups = dispatch.groups;
      job.invocations = dispatch.invocations;
      job.inputs = dispatch.inputs;
      job.kernel = dispatch.kernel;
      KernelPrintf printed(*program.shaders.front(), job);
      Diagnostics errors;
      const bool hasEnded = interpret::run(*program.shaders.front(), job, outcome, errors);
      printed.print(session_.out);
      if (!hasEnded)
        throw Failure{errors.back()};
    });
  }

  Error draw(const Draw &command, std::span<const uint32_t> indices, uint32_t line) override {
    const Pipeline &pipeline = test_.pipelines[command.pipeline];
    for (const PipelineStage &stage : pipeline.stages)
      if (const Stage kind = *stage.options.stage; kind != Stage::Vertex && kind != Stage::Fragment)
        return lacks(kind == Stage::Geometry ? "geometry stage" : "tessellation", line);
    graphics::DrawCall draw{.state = pipeline.state, .range = command.range, .indices = indices};
    for (const VertexInput &input : command.inputs) {
      const std::span bytes(test_.resources[input.resource].bytes);
      draw.streams.push_back({input.location, input.format,
                              bytes.subspan(std::min<size_t>(input.offset, bytes.size())),
                              input.stride, input.perInstance});
    }
    for (const auto &[location, attachment] : pipeline.colors)
      draw.colors[location] = test_.imageOf(attachment);
    if (pipeline.depthStencil)
      draw.depthStencil = test_.imageOf(*pipeline.depthStencil);

    interpret::Outcome outcome;
    return run(command.pipeline, line, outcome, [&](const Program &program, interpret::Job &job) {
      for (const ShaderPtr &shader : program.shaders)
        (shader->stage() == Stage::Vertex ? draw.vertexShader : draw.fragmentShader) = shader.get();
      graphics::draw(draw, job, outcome);
    });
  }

  Error clearSamples(uint32_t, const graphics::Color &, uint32_t line) override {
    return lacks("multisampling", line);
  }

private:
  Error lacks(const char *what, uint32_t line) const {
    return session_.attempt(line, [&] { fail("the interpreter has no ", what, "; try --device"); });
  }

  Error run(uint32_t position, uint32_t line, interpret::Outcome &outcome,
            llvm::function_ref<void(const Program &, interpret::Job &)> work) {
    Expected<const Program &> program = programs_.get(position);
    if (!program)
      return program.takeError();
    const Settings &settings = session_.settings;
    graphics::BoundImages images;
    Inspector inspector(settings.inspect, session_.out);
    for (auto [shader, module] : llvm::zip(program->shaders, program->modules))
      inspector.add(shader, module);
    interpret::Job job = bind(test_.pipelines[position], images);
    job.maxSteps = settings.maxSteps;
    job.undefinedByte = settings.undefinedByte;
    job.tracer = inspector.observer();
    job.forgivesStrayLoads = !settings.inspect.check;

    Diagnostics diagnostics;
    const bool hasEnded = guarded(diagnostics, [&] { work(*program, job); });
    std::string place = test_.isCase ? program->places.front() : session_.place(line);
    Error findings = inspector.takeFindings(place);
    if (const interpret::Site &site = outcome.stoppedAt; !hasEnded && site.instr) {
      auto shader = std::ranges::find(program->shaders, &site.function->shader(), &ShaderPtr::get);
      inspector.explain(diagnostics.back(), site);
      place = program->places[shader - program->shaders.begin()];
    }
    if (!outcome.warning.empty()) {
      diagnostics.insert(diagnostics.begin(), {Severity::Warning, outcome.warning});
      inspector.explain(diagnostics.front(), outcome.warnedAt);
    }
    return llvm::joinErrors(std::move(findings), tool::tell(diagnostics, place, session_.log));
  }

  interpret::Job bind(const Pipeline &pipeline, graphics::BoundImages &images) {
    interpret::Job job;
    job.images = &images;
    for (const PipelineStage &stage : pipeline.stages)
      if (stage.subgroupSize)
        job.subgroupSize =
            stage.subgroupSize == PipelineStage::kSmallestSubgroup  ? kSmallestSubgroup
            : stage.subgroupSize == PipelineStage::kLargestSubgroup ? kLargestSubgroup
                                                                    : stage.subgroupSize;

    // A case's buffers have addresses, which follow from their positions.
    auto bufferOf = [&](uint32_t resource, Buffer::Role role) -> Buffer & {
      Buffer &buffer = resource < job.buffers.size() && test_.isCase ? job.buffers[resource]
                                                                     : job.buffers.emplace_back();
      buffer.role = role;
      buffer.name = test_.resources[resource].name;
      buffer.borrowed = test_.resources[resource].bytes;
      return buffer;
    };
    for (uint32_t i = 0; test_.isCase && i < test_.resources.size(); ++i)
      bufferOf(i, Buffer::Role::AddressOnly);
    for (auto [resource, role] : {std::pair(pipeline.pushConstants, Buffer::Role::PushConstants),
                                  {pipeline.heap, Buffer::Role::ResourceHeap},
                                  {pipeline.payload, Buffer::Role::TaskPayload}})
      if (resource != kNone)
        bufferOf(resource, role);

    for (const Binding &binding : pipeline.bindings) {
      if (binding.sampler)
        images.bind(binding.at, *binding.sampler);
      if (std::optional<graphics::Image> image = test_.imageOf(binding)) {
        images.bind(binding.at, *image);
      } else if (binding.resource != kNone) {
        Buffer &buffer = bufferOf(binding.resource, Buffer::Role::Descriptor);
        buffer.set = binding.at.set;
        buffer.binding = binding.at.binding;
        buffer.element = binding.at.element;
        buffer.borrowed = test_.bytesOf(binding);
      }
    }
    return job;
  }

  Session &session_;
  Test &test_;
  Programs programs_;
};

} // namespace

std::unique_ptr<Engine> makeInterpreterEngine(Session &session) {
  return std::make_unique<InterpreterEngine>(session);
}

} // namespace spirnir::runner
