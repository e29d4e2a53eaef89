#include "script/Syntax.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>
#include <cmath>

using llvm::StringRef;

namespace spirnir::runner {
namespace {

using graphics::TexelFormat;

/// Amber's own idea of equality, which is finer than a float can tell.
constexpr Tolerance kEqualDoubles = {1e-6, true};

Draw drawPoints(Test &test, uint32_t pipeline, graphics::Topology topology, uint64_t count,
                llvm::function_ref<std::array<double, 2>(uint32_t)> pointAt) {
  if (count > kMaxVertices)
    fail("a draw may have at most ", kMaxVertices, " vertices");
  const TexelFormat &format = *TexelFormat::find("R32G32_SFLOAT");
  Resource vertices{.name = "the rectangle", .element = elementOf(format)};
  test.grow(vertices.bytes, count * format.bytes, vertices.name);
  for (uint32_t i = 0; i < count; ++i)
    format.encode({pointAt(i)[0], pointAt(i)[1]}, &vertices.bytes[i * format.bytes]);
  const auto resource = static_cast<uint32_t>(test.resources.size());
  test.resources.push_back(std::move(vertices));
  return {pipeline,
          {.topology = topology, .count = static_cast<uint32_t>(count)},
          {{.resource = resource, .format = &format, .stride = format.bytes}}};
}

} // namespace

uint32_t DataType::alignment() const {
  const uint32_t natural = std::bit_ceil(rows) * scalar->bytes();
  return isStd140 && (isArray || columns > 1) ? std::max(natural, 16U) : natural;
}

Element DataType::layOut(uint32_t matrixStride) const {
  const uint32_t columnStride = matrixStride ? matrixStride : alignment();
  Element element{.stride = columns * columnStride};
  std::string layout;
  for (unsigned column = 0; column < columns; ++column)
    for (unsigned row = 0; row < rows; ++row) {
      element.scalars.push_back({column * columnStride + row * scalar->bytes(), scalar});
      layout += concat(std::string(1, "RGBA"[row]), scalar->bitSize);
    }
  const char *whole = scalar->kind == ScalarKind::Int ? "_SINT" : "_UINT";
  element.texel = TexelFormat::find(layout + (scalar->isFloat() ? "_SFLOAT" : whole));
  return element;
}

Element elementOf(const TexelFormat &format) {
  Element element{.stride = format.bytes, .texel = &format};
  if (format.isPacked || format.first().bits == 24) {
    element.scalars = {{0, &Format::of(ScalarKind::Uint, format.bytes * 8)}};
    return element;
  }
  for (const graphics::Channel &channel : format.channels) {
    const ScalarKind whole = channel.isSigned() ? ScalarKind::Int : ScalarKind::Uint;
    if (channel.bits)
      element.scalars.push_back(
          {channel.offset / 8U,
           &Format::of(channel.isFloat() ? ScalarKind::Float : whole, channel.bits)});
  }
  std::ranges::sort(element.scalars, {}, &Element::Scalar::offset);
  return element;
}

const TexelFormat &readTexelFormat(Scanner &in) {
  const TexelFormat *format = TexelFormat::find(in.peek());
  if (!format)
    in.expected("an uncompressed format, such as R8G8B8A8_UNORM");
  in.word("");
  return *format;
}

void putValue(Test &test, std::vector<uint8_t> &bytes, const Element &element, uint64_t index,
              uint64_t bits) {
  test.grow(bytes, (index / element.scalars.size() + 1) * element.stride, "the data");
  uint8_t *place = &bytes[element.offsetOf(index)];
  for (unsigned i = 0, size = element.formatOf(index).bytes(); i < size; ++i)
    place[i] = static_cast<uint8_t>(bits >> 8 * i);
}

void checkWholeElements(const Scanner &in, const Element &element, uint64_t count) {
  if (!count || count % element.scalars.size())
    in.reject("each element takes ", counted(element.scalars.size(), "value"), ", but there ",
              count == 1 ? "is " : "are ", count, " in all");
}

double Tolerance::around(double value) const {
  return isPercent ? amount / 100 * std::fabs(value) : amount;
}

std::array<Tolerance, 4> readTolerances(Scanner &in) {
  std::array<Tolerance, 4> tolerances;
  size_t count = 0;
  for (; count < tolerances.size(); ++count) {
    StringRef word = in.peek();
    const bool hasSign = word.consume_back("%");
    const std::optional<double> amount = parseReal(word);
    if (!amount || !(*amount >= 0))
      break;
    in.word("");
    tolerances[count] = {*amount, hasSign || in.accept("%")};
  }
  if (!count)
    in.expected("a tolerance, such as 0.01 or 1%");
  if (count == 1)
    tolerances.fill(Tolerance(tolerances[0]));
  return tolerances;
}

std::vector<Part> readExpected(Scanner &in, const Element &element, uint64_t offset,
                               graphics::CompareOp op, const std::array<Tolerance, 4> &tolerances) {
  // Each column of a matrix takes the tolerances from the first on.
  size_t rows = 1;
  const Format &first = element.formatOf(0);
  while (rows < std::min<size_t>(element.scalars.size(), 4) &&
         element.scalars[rows].offset == rows * first.bytes())
    ++rows;
  std::vector<Part> parts;
  do {
    const size_t index = parts.size();
    Numbers numbers{.format = &element.formatOf(index), .comparison = op};
    const Format &format = *numbers.format;
    const double written = parseReal(in.peek()).value_or(0);
    numbers.append(in.value(format));
    const double real =
        format.isFloat() && format.bitSize == 16 ? written : format.toReal(numbers[0]);
    numbers.reals = {real};
    numbers.tolerance = tolerances[index % rows].around(real);
    if (format.isFloat() && format.bitSize == 64 && numbers.tolerance == 0 &&
        op == graphics::CompareOp::Equal && std::isfinite(real))
      numbers.tolerance = kEqualDoubles.around(real);
    parts.push_back({offset + element.offsetOf(index), std::move(numbers)});
  } while (!in.atEndOfLine());
  return parts;
}

ShaderSource passthroughShader(std::string name) {
  return {ShaderSource::Language::Assembly, std::move(name), Stage::Vertex, R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %in %out
    OpDecorate %in Location 0
    OpDecorate %out BuiltIn Position
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %input = OpTypePointer Input %vec4
    %output = OpTypePointer Output %vec4
    %in = OpVariable %input Input
    %out = OpVariable %output Output
    %main = OpFunction %void None %signature
    %start = OpLabel
    %position = OpLoad %vec4 %in
    OpStore %out %position
    OpReturn
    OpFunctionEnd)"};
}

std::string readHexModule(StringRef text, uint32_t line) {
  std::string bytes;
  for (Scanner in(text, line); in.nextLine(); in.word("")) {
    StringRef digits = in.peek();
    digits.consume_front_insensitive("0x");
    uint8_t byte = 0;
    if (digits.getAsInteger(16, byte))
      in.expected("a byte in hexadecimal");
    bytes.push_back(static_cast<char>(byte));
  }
  return bytes;
}

Rectangle Rectangle::fromPixels(const graphics::PipelineState &state) const {
  return {x / state.width * 2 - 1, y / state.height * 2 - 1, width / state.width * 2,
          height / state.height * 2};
}

Draw drawRectangle(Test &test, uint32_t pipeline, Rectangle rectangle) {
  return drawPoints(test, pipeline, graphics::Topology::TriangleStrip, 4, [&](uint32_t i) {
    return std::array{rectangle.x + (i < 2 ? 0 : rectangle.width),
                      rectangle.y + (i % 2 ? 0 : rectangle.height)};
  });
}

Draw drawGrid(Test &test, uint32_t pipeline, Rectangle rectangle, uint32_t columns, uint32_t rows) {
  static constexpr uint32_t kCorners[6][2] = {{1, 1}, {0, 1}, {0, 0}, {1, 1}, {0, 0}, {1, 0}};
  const uint64_t count = uint64_t{columns} * rows * 6;
  return drawPoints(test, pipeline, graphics::Topology::TriangleList, count, [&](uint32_t i) {
    const uint32_t column = i / 6 % columns + kCorners[i % 6][0];
    const uint32_t row = i / 6 / columns + kCorners[i % 6][1];
    return std::array{rectangle.x + rectangle.width * column / columns,
                      rectangle.y + rectangle.height * row / rows};
  });
}

uint32_t addAttachment(Test &test, std::string name, const TexelFormat &format) {
  test.resources.push_back({.name = std::move(name), .element = elementOf(format)});
  return test.resources.size() - 1;
}

Binding &bindingAt(std::vector<Binding> &bindings, interpret::Descriptor at) {
  if (auto found = std::ranges::find(bindings, at, &Binding::at); found != bindings.end())
    return *found;
  if (bindings.size() == kMaxDeclarations)
    fail("a pipeline may have at most ", kMaxDeclarations, " bindings");
  return bindings.emplace_back(Binding{.at = at});
}

bool isFeatureName(StringRef name) {
  static constexpr StringRef kCoreFeatures[] = {
#define SPIRNIR_CORE_FEATURE(member) #member,
#include "script/Features.def"
  };
  return name.contains('.') || llvm::is_contained(kCoreFeatures, name);
}

} // namespace spirnir::runner
