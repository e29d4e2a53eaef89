#include "script/amber/Reader.h"

namespace spirnir::runner::amber {

bool Reader::readCommand() {
  Command command{in_.line()};
  if (in_.accept("CLEAR_COLOR")) {
    for (double &channel : readGraphicsPipeline().clear.color)
      channel = in_.number("a channel", 0, 255) / 255.0;
    return true;
  }
  if (in_.accept("CLEAR_DEPTH")) {
    double &depth = readGraphicsPipeline().clear.depthStencil[graphics::TexelFormat::kDepth];
    depth = in_.real("a depth");
    return true;
  }
  if (in_.accept("CLEAR_STENCIL")) {
    double &stencil = readGraphicsPipeline().clear.depthStencil[graphics::TexelFormat::kStencil];
    stencil = in_.number("a stencil value", 0, 255);
    return true;
  }

  if (in_.accept("RUN")) {
    command.action = readRun().action;
  } else if (in_.accept("EXPECT")) {
    command.action = readExpect().action;
  } else if (in_.accept("CLEAR")) {
    command.action = readGraphicsPipeline().clear;
  } else if (in_.accept("COPY")) {
    const uint32_t from = buffers_.use(in_);
    in_.expect("TO");
    command.action = Copy{from, buffers_.use(in_)};
  } else {
    return false;
  }
  test_.commands.push_back(std::move(command));
  return true;
}

/// The body is read twice, since from the second round on it sees the clear values that it set.
void Reader::readRepeat() {
  const uint32_t count = in_.number("a count", 1, 1 << 20);
  const Scanner start = in_;
  auto readBody = [&] {
    in_ = start;
    readBlock("REPEAT", [&] {
      if (!readCommand())
        in_.expected("RUN, EXPECT, COPY, a kind of CLEAR, or END");
    });
  };
  readBody();
  const size_t header = test_.commands.size();
  test_.commands.push_back({start.line()});
  readBody();
  test_.commands[header].action =
      Repeat{count - 1, static_cast<uint32_t>(test_.commands.size() - header - 1)};
}

PipelineEntry &Reader::readGraphicsPipeline() {
  PipelineEntry &entry = pipelines_.use(in_);
  if (!test_.pipelines[entry.position].isGraphics)
    in_.reject("this command needs a graphics pipeline");
  return entry;
}

Command Reader::readRun() {
  in_.accept("TIMED_EXECUTION");
  const PipelineEntry &entry = pipelines_.use(in_);
  const Pipeline &pipeline = test_.pipelines[entry.position];
  if (!pipeline.isGraphics) {
    Dispatch dispatch{entry.position};
    for (uint32_t &count : dispatch.groups)
      count = in_.number("a number of workgroups");
    return {.action = dispatch};
  }
  if (in_.accept("DRAW_ARRAY"))
    return {.action = readDrawArray(entry)};
  const bool isGrid = in_.accept("DRAW_GRID");
  if (!isGrid && !in_.accept("DRAW_RECT"))
    in_.expected("DRAW_RECT, DRAW_GRID or DRAW_ARRAY");
  Rectangle pixels;
  in_.expect("POS");
  pixels.x = in_.real("a position");
  pixels.y = in_.real("a position");
  in_.expect("SIZE");
  pixels.width = in_.real("a width");
  pixels.height = in_.real("a height");
  const Rectangle rectangle = pixels.fromPixels(pipeline.state);
  if (!isGrid)
    return {.action = drawRectangle(test_, entry.position, rectangle)};
  in_.expect("CELLS");
  const uint32_t columns = in_.number("a number of columns", 1, graphics::ImageShape::kMaxExtent);
  const uint32_t rows = in_.number("a number of rows", 1, graphics::ImageShape::kMaxExtent);
  return {.action = drawGrid(test_, entry.position, rectangle, columns, rows)};
}

Draw Reader::readDrawArray(const PipelineEntry &entry) {
  Draw draw{entry.position, {}, entry.inputs, entry.indices};
  graphics::DrawRange &range = draw.range;
  range.indexed = in_.accept("INDEXED");
  in_.expect("AS");
  range.topology = in_.choice<graphics::Topology>();
  std::optional<uint32_t> count;
  while (!in_.atEndOfLine()) {
    if (in_.accept("INDEXED"))
      range.indexed = true;
    else if (in_.accept("START_IDX"))
      range.first = in_.number("an index");
    else if (in_.accept("COUNT"))
      count = in_.number("a count");
    else if (in_.accept("START_INSTANCE"))
      range.firstInstance = in_.number("an index");
    else if (in_.accept("INSTANCE_COUNT"))
      range.instances = in_.number("a count");
    else
      in_.expected("INDEXED, START_IDX, COUNT, START_INSTANCE or INSTANCE_COUNT");
  }
  if (count) {
    range.count = *count;
    return draw;
  }

  uint64_t available = 0;
  auto input = std::ranges::find(entry.inputs, false, &VertexInput::perInstance);
  if (range.indexed && entry.indices != kNone) {
    const Resource &indices = test_.resources[entry.indices];
    available = indices.bytes.size() / indices.element.stride;
  } else if (!range.indexed && input != entry.inputs.end()) {
    available = test_.resources[input->resource].bytes.size() / input->stride;
  }
  if (range.first >= available)
    in_.reject("the draw has no COUNT, and the pipeline has no ",
               range.indexed ? "INDEX_DATA" : "VERTEX_DATA", " from START_IDX on");
  range.count = std::min<uint64_t>(available - range.first, UINT32_MAX);
  return draw;
}

Command Reader::readExpect() {
  using enum ExpectSame::Measure;
  using graphics::CompareOp;
  const uint32_t resource = buffers_.use(in_);
  for (auto [keyword, measure] : {std::pair("EQ_BUFFER", Bytes),
                                  {"RMSE_BUFFER", RootMeanSquare},
                                  {"EQ_HISTOGRAM_EMD_BUFFER", HistogramDistance}}) {
    if (!in_.accept(keyword))
      continue;
    ExpectSame expect{resource, buffers_.use(in_), measure};
    if (measure != Bytes) {
      in_.expect("TOLERANCE");
      expect.tolerance = in_.real("a tolerance");
    }
    return {.action = expect};
  }
  if (!in_.accept("IDX"))
    in_.expected("IDX, EQ_BUFFER, RMSE_BUFFER or EQ_HISTOGRAM_EMD_BUFFER");
  const uint32_t offset = in_.number("an offset or a position");
  if (parseReal(in_.peek()))
    return {.action = readExpectPixels(resource, offset)};

  const bool isFuzzy = in_.accept("TOLERANCE");
  const std::array<Tolerance, 4> tolerances =
      isFuzzy ? readTolerances(in_) : std::array<Tolerance, 4>();
  for (auto [keyword, op] : {std::pair("EQ", CompareOp::Equal),
                             {"NE", CompareOp::NotEqual},
                             {"LT", CompareOp::Less},
                             {"LE", CompareOp::LessOrEqual},
                             {"GT", CompareOp::Greater},
                             {"GE", CompareOp::GreaterOrEqual}})
    if ((!isFuzzy || op == CompareOp::Equal) && in_.accept(keyword))
      return {.action = ExpectValues{resource, readExpected(in_, test_.resources[resource].element,
                                                            offset, op, tolerances)}};
  in_.expected(isFuzzy ? "EQ" : "EQ, NE, LT, LE, GT, GE or TOLERANCE");
}

ExpectPixels Reader::readExpectPixels(uint32_t resource, uint32_t x) {
  ExpectPixels expect{.resource = resource, .x = x, .y = in_.number("a position"), .one = 255};
  in_.expect("SIZE");
  expect.width = in_.number("a width");
  expect.height = in_.number("a height");
  if (in_.accept("EQ_RGB"))
    expect.channels = 3;
  else if (!in_.accept("EQ_RGBA"))
    in_.expected("EQ_RGB or EQ_RGBA");
  for (unsigned i = 0; i < expect.channels; ++i)
    expect.color[i] = in_.number("a channel", 0, 255);
  if (in_.accept("TOLERANCE")) {
    const std::array<Tolerance, 4> tolerances = readTolerances(in_);
    for (unsigned i = 0; i < 4; ++i)
      expect.tolerance[i] = tolerances[i].around(expect.color[i]);
  }
  return expect;
}

} // namespace spirnir::runner::amber
