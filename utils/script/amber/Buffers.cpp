#include "script/Png.h"
#include "script/amber/Reader.h"

#include "llvm/Support/MathExtras.h"

using llvm::StringRef;

namespace spirnir::runner::amber {
namespace {

/// Of one struct.
constexpr uint32_t kMaxScalars = 4096, kMaxStructBytes = 1 << 24;

const Format *scalarNamed(StringRef name) {
  if (name == "float" || name == "double")
    return &Format::of(ScalarKind::Float, name == "float" ? 32 : 64);
  if (name == "float16")
    return &Format::of(ScalarKind::Float, 16);
  const ScalarKind kind = name.consume_front("u") ? ScalarKind::Uint : ScalarKind::Int;
  for (unsigned bits : {8, 16, 32, 64})
    if (name == concat("int", bits))
      return &Format::of(kind, bits);
  return nullptr;
}

/// "float", "vec3<int8>", "mat2x4<double>", and any of them with "[]".
std::optional<DataType> parseDataType(StringRef text) {
  DataType type{.isArray = text.consume_back("[]")};
  auto takeCount = [&](StringRef prefix, unsigned &count) {
    return text.consume_front(prefix) && !text.consumeInteger(10, count) && count >= 2 &&
           count <= 4;
  };
  if (text.consume_back(">")) {
    const bool hasShape = text.starts_with("vec")
                              ? takeCount("vec", type.rows)
                              : takeCount("mat", type.columns) && takeCount("x", type.rows);
    if (!hasShape || !text.consume_front("<"))
      return std::nullopt;
  }
  type.scalar = scalarNamed(text);
  return type.scalar ? std::optional(type) : std::nullopt;
}

} // namespace

std::optional<DataType> Reader::readDataType() {
  std::optional<DataType> type = parseDataType(in_.peek());
  if (type)
    in_.word("");
  return type;
}

/// Members are placed by the std430 rules, unless they say where.
void Reader::readStruct() {
  const StringRef name = in_.word("the struct's name");
  const uint32_t stride = in_.accept("STRIDE") ? in_.number("a stride", 1, kMaxStructBytes) : 0;
  Structure whole;
  uint32_t end = 0;
  readBlock("STRUCT", [&] {
    const std::optional<DataType> type = readDataType();
    Structure member = type ? Structure{type->layOut(), type->alignment()} : structs_.use(in_);
    in_.word("the member's name");
    uint32_t offset = llvm::alignTo(end, member.alignment);
    while (!in_.atEndOfLine()) {
      if (in_.accept("OFFSET"))
        offset = in_.number("an offset", 0, kMaxStructBytes);
      else if (type && type->isArray && in_.accept("ARRAY_STRIDE"))
        in_.number("a stride"); // The member stands for one element.
      else if (type && type->columns > 1 && in_.accept("MATRIX_STRIDE"))
        member.element = type->layOut(in_.number("a stride", type->alignment(), 1 << 16));
      else
        in_.expected("OFFSET, or the ARRAY_STRIDE of an array, or the MATRIX_STRIDE of a matrix");
    }
    for (auto [at, format] : member.element.scalars)
      whole.element.scalars.push_back({offset + at, format});
    const bool isVector = type && type->columns == 1;
    end = std::max(
        end, offset + (isVector ? type->rows * type->scalar->bytes() : member.element.stride));
    whole.alignment = std::max(whole.alignment, member.alignment);
    if (whole.element.scalars.size() > kMaxScalars || end > kMaxStructBytes)
      in_.reject("a struct may have at most ", kMaxScalars, " numbers and ", kMaxStructBytes,
                 " bytes");
  });
  if (!end || (stride && stride < end))
    in_.reject(end ? "the struct's members are larger than its STRIDE" : "the struct is empty");
  whole.element.stride = stride ? stride : llvm::alignTo(end, whole.alignment);
  structs_.declare(in_, name, std::move(whole));
}

Element Reader::readElement() {
  if (in_.accept("FORMAT"))
    return elementOf(readTexelFormat(in_));
  if (!in_.accept("DATA_TYPE"))
    in_.expected("DATA_TYPE or FORMAT");
  if (std::optional<DataType> type = readDataType()) {
    type->isStd140 = !in_.accept("STD430") && in_.accept("STD140");
    return type->layOut();
  }
  const graphics::TexelFormat *format = graphics::TexelFormat::find(in_.peek());
  if (!format && !structs_.find(in_.peek()))
    in_.expected("a data type, such as int32, vec4<float>, a format or a struct");
  Element element = format ? elementOf(readTexelFormat(in_)) : structs_.use(in_).element;
  if (!in_.accept("STD430") && in_.accept("STD140") && !format)
    element.stride = llvm::alignTo(element.stride, 16);
  return element;
}

void Reader::readBuffer(bool isImage) {
  Resource resource{.name = in_.word("a name").str()};
  buffers_.declare(in_, resource.name, test_.resources.size());
  resource.element = readElement();
  graphics::ImageShape shape;
  uint64_t elements = 0;
  bool hasExtent = false;
  auto readExtent = [&](unsigned axis) {
    shape.extent[axis] = in_.number("an extent", 1, graphics::ImageShape::kMaxExtent);
    hasExtent = true;
  };
  while (true) {
    if (in_.accept("MIP_LEVELS"))
      resource.levels = in_.number("a number of levels", 1, 15);
    else if (in_.accept("SAMPLES"))
      resource.samples = in_.number("a number of samples", 1, 64);
    else if (isImage && in_.accept("DIM_1D"))
      shape.dim = ImageDim::Dim1D;
    else if (isImage && in_.accept("DIM_2D"))
      shape.dim = ImageDim::Dim2D;
    else if (isImage && in_.accept("DIM_3D"))
      shape.dim = ImageDim::Dim3D;
    else if (in_.accept("WIDTH"))
      readExtent(0);
    else if (in_.accept("HEIGHT"))
      readExtent(1);
    else if (in_.accept("DEPTH"))
      readExtent(2);
    else if (!isImage && in_.accept("SIZE"))
      elements = in_.number("a number of elements", 1);
    else
      break;
  }
  if (isImage && !hasExtent)
    in_.expected("WIDTH");
  for (unsigned axis = ImageInfo{.dim = shape.dim}.spatialComponents(); axis < 3; ++axis)
    if (shape.extent[axis] > 1)
      in_.reject("a ", shape.dim, " image has no ", axis == 1 ? "HEIGHT" : "DEPTH");
  if (hasExtent) {
    test_.reshape(resource, shape);
    elements = resource.shape->numTexels();
  }
  test_.grow(resource.bytes, elements * resource.element.stride, resource.name);
  readInitializer(resource, elements);
  if (elements && resource.bytes.size() > elements * resource.element.stride && resource.shape)
    in_.reject(resource.name, " has ", counted(elements, "texel"), ", and data for more");
  test_.resources.push_back(std::move(resource));
}

void Reader::readInitializer(Resource &resource, uint64_t elements) {
  const Element &element = resource.element;
  const uint64_t count = elements * element.scalars.size();
  if (in_.accept("DATA")) {
    readData(in_, resource, /*endsWithEnd=*/true);
  } else if (in_.accept("FILE")) {
    readDataFile(resource);
  } else if (elements && in_.accept("FILL")) {
    for (size_t i = 0; i < element.scalars.size(); ++i)
      putValue(test_, resource.bytes, element, i, Scanner(in_).value(element.formatOf(i)));
    in_.word("");
    for (size_t i = element.stride; i < resource.bytes.size(); ++i)
      resource.bytes[i] = resource.bytes[i - element.stride];
  } else if (elements && in_.accept("SERIES_FROM")) {
    const Format &format = element.formatOf(0);
    const Format &wide = format.isFloat() ? Format::of(ScalarKind::Float, 64) : format;
    const uint64_t start = in_.value(wide);
    in_.expect("INC_BY");
    const uint64_t step = in_.value(wide);
    double real = wide.toReal(start);
    for (uint64_t i = 0; i < count; ++i, real += wide.toReal(step)) {
      if (&element.formatOf(i) != &format)
        in_.reject("a series needs numbers of one type");
      putValue(test_, resource.bytes, element, i,
               format.isFloat() ? encodeFloat(real, format.bitSize) : start + i * step);
    }
  } else if (!in_.atEndOfLine()) {
    in_.expected(elements ? "FILL, SERIES_FROM, DATA or FILE" : "DATA, SIZE, WIDTH or FILE");
  }
}

void Reader::readData(Scanner &in, Resource &resource, bool endsWithEnd) {
  const Scanner start = in;
  const Element &element = resource.element;
  uint64_t count = 0;
  for (; in.nextLine() && in.peek() != "END"; ++count)
    putValue(test_, resource.bytes, element, count, in.value(element.formatOf(count)));
  if (in.accept("END") != endsWithEnd)
    start.reject(endsWithEnd ? "DATA has no END" : "a file of values has no END");
  checkWholeElements(start, element, count);
}

void Reader::readDataFile(Resource &resource) {
  if (in_.accept("TEXT")) {
    const StringRef path = in_.word("a path");
    const std::string text = readFile_(path, /*isText=*/true);
    Scanner values(text);
    if (Diagnostics errors; !guarded(errors, [&] { readData(values, resource, false); }))
      in_.reject(path.str(), ":", values.line(), ": ", errors.back().message);
  } else if (in_.accept("BINARY")) {
    const std::string bytes = readFile_(in_.word("a path"), /*isText=*/false);
    if (bytes.size() % resource.element.stride)
      in_.reject("the file has ", counted(bytes.size(), "byte"), ", but each element takes ",
                 resource.element.stride);
    test_.grow(resource.bytes, bytes.size(), resource.name);
    std::ranges::copy(bytes, resource.bytes.begin());
  } else {
    in_.accept("PNG");
    const Picture picture =
        decodePng(readFile_(in_.word("a path"), /*isText=*/false), test_.limits.memoryBytes);
    if (resource.element.scalars.size() != 4 || resource.element.stride != 4)
      in_.reject("a PNG file needs a format with four channels of 8 bits");
    test_.reshape(resource, {.extent = {picture.width, picture.height, 1}});
    for (size_t i = 0; i < picture.rgba.size(); ++i)
      resource.shape->format->channels[i % 4].insert(picture.rgba[i], &resource.bytes[i / 4 * 4]);
  }
}

} // namespace spirnir::runner::amber
