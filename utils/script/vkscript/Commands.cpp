#include "graphics/BoundImages.h"
#include "script/vkscript/Reader.h"

namespace spirnir::runner::vkscript {
namespace {

Element readElement(Scanner &in, bool isStd140) {
  std::optional<DataType> type = parseDataType(in.peek());
  if (!type)
    in.expected("a data type, such as uint or vec4");
  in.word("");
  type->isStd140 = isStd140;
  return type->layOut();
}

} // namespace

void Reader::readCommand() {
  if (readEntryPoint() || readState(in_, current_.state)) {
    std::ranges::fill(snapshots_, kNone);
  } else if (in_.accept("patch")) {
    in_.expect("parameter");
    in_.expect("vertices");
    current_.state.patchControlPoints = in_.number("a number of points", 1);
    std::ranges::fill(snapshots_, kNone);
  } else if (in_.accept("topology")) {
    readTopology(in_); // Every kind of draw has its own.
  } else if (in_.accept("compute")) {
    Dispatch dispatch{snapshot(/*isGraphics=*/false)};
    for (uint32_t &count : dispatch.groups)
      count = in_.number("a number of workgroups");
    add(dispatch);
  } else if (in_.accept("draw")) {
    readDraw();
  } else if (in_.accept("clear")) {
    readClear();
  } else if (in_.accept("ssbo")) {
    const uint32_t resource = readBuffer(DescriptorKind::StorageBuffer);
    if (in_.accept("subdata"))
      readWrite(resource, /*isStd140=*/false);
    else
      test_.grow(test_.resources[resource].bytes, in_.number("a size or subdata"), "the buffer");
  } else if (in_.accept("uniform")) {
    const bool isBuffer = in_.accept("ubo");
    if (!isBuffer && pushConstants_ == kNone) {
      pushConstants_ = test_.resources.size();
      test_.resources.push_back({.name = "push"});
    }
    readWrite(isBuffer ? readBuffer(DescriptorKind::UniformBuffer) : pushConstants_, isBuffer);
  } else if (in_.accept("tolerance")) {
    tolerances_ = readTolerances(in_);
  } else if (in_.accept("relative")) {
    in_.expect("probe");
    readProbePixels(/*isRelative=*/true);
  } else if (!in_.accept("probe")) {
    in_.reject("unknown command '", in_.peek().take_front(60).str(), "'");
  } else if (in_.accept("ssbo")) {
    readProbeValues();
  } else {
    readProbePixels(/*isRelative=*/false);
  }
}

uint32_t Reader::snapshot(bool isGraphics) {
  if (snapshots_[isGraphics] != kNone)
    return snapshots_[isGraphics];
  if (test_.pipelines.size() == kMaxDeclarations)
    in_.reject("a script may run at most ", kMaxDeclarations, " different pipelines");
  Pipeline pipeline = isGraphics ? current_ : Pipeline{.stages = current_.stages};
  pipeline.line = in_.line();
  pipeline.isGraphics = isGraphics;
  std::erase_if(pipeline.stages, [&](const PipelineStage &stage) {
    return (stage.options.stage == Stage::Compute) == isGraphics;
  });
  test_.pipelines.push_back(std::move(pipeline));
  return snapshots_[isGraphics] = test_.pipelines.size() - 1;
}

bool Reader::readEntryPoint() {
  Scanner ahead = in_;
  const std::optional<Stage> stage = readStage(ahead);
  if (!stage || !ahead.accept("entrypoint"))
    return false;
  in_ = ahead;
  for (PipelineStage &candidate : current_.stages)
    if (candidate.options.stage == stage) {
      candidate.options.entryPoint = in_.word("an entry point").str();
      return true;
    }
  in_.reject("the script has no ", *stage, " shader");
}

void Reader::readDraw() {
  bool isOrtho = false, isPatch = false, isIndexed = false, isInstanced = false;
  auto flag = [&](const char *word, bool &given) { return in_.accept(word) && (given = true); };
  if (in_.accept("arrays")) {
    while (flag("indexed", isIndexed) || flag("instanced", isInstanced)) {
    }
    Draw draw{snapshot(true), {readTopology(in_), isIndexed}, inputs_, indices_};
    draw.range.first = in_.number("the first vertex");
    draw.range.count = in_.number("a number of vertices");
    if (isInstanced && !in_.atEndOfLine())
      draw.range.instances = in_.number("a number of instances");
    add(std::move(draw));
    return;
  }
  if (!in_.accept("rect"))
    in_.expected("rect or arrays");
  while (flag("ortho", isOrtho) || flag("patch", isPatch)) {
  }
  Rectangle rectangle{in_.real("a position"), in_.real("a position"), in_.real("a width"),
                      in_.real("a height")};
  const uint32_t points = current_.state.patchControlPoints;
  if (isPatch) {
    current_.state.patchControlPoints = 4;
    snapshots_[1] = kNone;
  }
  Draw draw = drawRectangle(test_, snapshot(true),
                            isOrtho ? rectangle.fromPixels(current_.state) : rectangle);
  if (isPatch) {
    draw.range.topology = graphics::Topology::PatchList;
    current_.state.patchControlPoints = points;
    snapshots_[1] = kNone;
  }
  add(std::move(draw));
}

void Reader::readClear() {
  if (in_.accept("color")) {
    for (double &channel : clear_.color)
      channel = in_.real("a channel");
  } else if (in_.accept("depth")) {
    clear_.depthStencil[graphics::TexelFormat::kDepth] = in_.real("a depth");
  } else if (in_.accept("stencil")) {
    clear_.depthStencil[graphics::TexelFormat::kStencil] = in_.number("a stencil value", 0, 255);
  } else {
    clear_.pipeline = snapshot(/*isGraphics=*/true);
    add(clear_);
  }
}

uint32_t Reader::readBuffer(DescriptorKind kind) {
  interpret::Descriptor at;
  auto [first, second] = in_.peek().split(':');
  if (in_.peek().contains(':')
          ? first.getAsInteger(10, at.set) || second.getAsInteger(10, at.binding)
          : first.getAsInteger(10, at.binding))
    in_.expected("a binding, or set:binding");
  in_.word("");
  Binding &binding = bindingAt(bindings_, at);
  if (!binding.kind) {
    binding.kind = kind;
    binding.resource = test_.resources.size();
    test_.resources.push_back({.name = graphics::describe(at)});
  }
  if (binding.kind != kind)
    in_.reject(graphics::describe(at), " is already a ", *binding.kind);
  return binding.resource;
}

void Reader::readWrite(uint32_t resource, bool isStd140) {
  const Element element = readElement(in_, isStd140);
  Write write{resource, in_.number("an offset")};
  uint64_t count = 0;
  for (; !in_.atEndOfLine(); ++count)
    putValue(test_, write.bytes, element, count, in_.value(element.formatOf(count)));
  checkWholeElements(in_, element, count);
  Resource &buffer = test_.resources[resource];
  test_.grow(buffer.bytes, write.offset + write.bytes.size(), buffer.name);
  // What follows a vec3 may be another member.
  write.bytes.resize(element.offsetOf(count - 1) + element.formatOf(count - 1).bytes());
  add(std::move(write));
}

void Reader::readProbeValues() {
  using graphics::CompareOp;
  const Element element = readElement(in_, /*isStd140=*/false);
  const uint32_t resource = readBuffer(DescriptorKind::StorageBuffer);
  const uint32_t offset = in_.number("an offset");
  std::array<Tolerance, 4> tolerances;
  if (in_.peek() == "~=" && tolerances_)
    tolerances = *tolerances_;
  for (auto [sign, op] : {std::pair("==", CompareOp::Equal),
                          {"~=", CompareOp::Equal},
                          {"!=", CompareOp::NotEqual},
                          {"<", CompareOp::Less},
                          {"<=", CompareOp::LessOrEqual},
                          {">", CompareOp::Greater},
                          {">=", CompareOp::GreaterOrEqual}})
    if (in_.accept(sign)) {
      add(ExpectValues{resource, readExpected(in_, element, offset, op, tolerances)});
      return;
    }
  in_.expected("==, ~=, !=, <, <=, > or >=");
}

void Reader::readProbePixels(bool isRelative) {
  const uint32_t width = current_.state.width, height = current_.state.height;
  ExpectPixels expect{.resource = current_.colors[0].resource};
  const bool isAll = !isRelative && in_.accept("all"), isRect = !isAll && in_.accept("rect");
  if (in_.accept("rgb"))
    expect.channels = 3;
  else if (!in_.accept("rgba"))
    in_.expected("rgb or rgba");
  auto coordinate = [&](uint32_t extent) {
    const float value = static_cast<float>(in_.real("a coordinate")) * (isRelative ? extent : 1);
    if (value < 0 || value > extent)
      in_.reject("the probe is not within the framebuffer, which is ", width, " by ", height);
    return static_cast<uint32_t>(value);
  };
  if (!isAll) {
    expect.x = coordinate(width);
    expect.y = coordinate(height);
  }
  if (isAll || isRect) {
    expect.width = isAll ? width : coordinate(width);
    expect.height = isAll ? height : coordinate(height);
  }
  for (unsigned i = 0; i < expect.channels; ++i) {
    expect.color[i] = in_.real("a channel");
    if (tolerances_)
      expect.tolerance[i] = (*tolerances_)[i].around(expect.color[i]);
  }
  add(expect);
}

} // namespace spirnir::runner::vkscript
