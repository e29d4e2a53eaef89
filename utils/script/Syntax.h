// What AmberScript and VkScript have in common: data types, lists of values, tolerances, shaders
// and rectangles. Everything here may fail().
#pragma once

#include "script/Scanner.h"
#include "script/Test.h"

namespace spirnir::runner {

/// A scalar, vector or matrix, under the std430 or std140 rules.
struct DataType {
  const Format *scalar = nullptr;
  unsigned rows = 1, columns = 1;
  bool isArray = false, isStd140 = false;

  /// A stride of 0 is the rule's.
  Element layOut(uint32_t matrixStride = 0) const;
  uint32_t alignment() const;
};

/// Its numbers are its fields in the order of memory, unconverted. A packed format has one.
Element elementOf(const graphics::TexelFormat &format);
const graphics::TexelFormat &readTexelFormat(Scanner &in);

/// Stores the number at a position in a list of them, and makes room for its whole element.
void putValue(Test &test, std::vector<uint8_t> &bytes, const Element &element, uint64_t index,
              uint64_t bits);
/// `count` numbers must be some whole elements.
void checkWholeElements(const Scanner &in, const Element &element, uint64_t count);

struct Tolerance {
  double amount = 0;
  bool isPercent = false;

  double around(double value) const;
};
/// From one to four. A single one holds for every component.
std::array<Tolerance, 4> readTolerances(Scanner &in);

/// The rest of the line, as expectations of the numbers from a byte offset on.
std::vector<Part> readExpected(Scanner &in, const Element &element, uint64_t offset,
                               graphics::CompareOp op, const std::array<Tolerance, 4> &tolerances);

/// It hands the vec4 at location 0 to Position.
ShaderSource passthroughShader(std::string name);
/// The bytes of a module, from pairs of hexadecimal digits.
std::string readHexModule(llvm::StringRef text, uint32_t line);

/// In normalized device coordinates.
struct Rectangle {
  double x = 0, y = 0, width = 0, height = 0;

  Rectangle fromPixels(const graphics::PipelineState &state) const;
};
/// Both add the vertices to the test. A rectangle is a strip, and a grid a list.
Draw drawRectangle(Test &test, uint32_t pipeline, Rectangle rectangle);
Draw drawGrid(Test &test, uint32_t pipeline, Rectangle rectangle, uint32_t columns, uint32_t rows);

/// Adds an image whose size its first use decides, and gives its position.
uint32_t addAttachment(Test &test, std::string name, const graphics::TexelFormat &format);
/// The binding at a descriptor. It is new if there is none.
Binding &bindingAt(std::vector<Binding> &bindings, interpret::Descriptor at);
/// Whether it is a member of VkPhysicalDeviceFeatures, or has the form Structure.member.
bool isFeatureName(llvm::StringRef name);

} // namespace spirnir::runner
