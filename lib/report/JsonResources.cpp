// OpenGL's program resources, as JSON. A key that does not apply is left out.
#include "report/Json.h"
#include "spirnir/Resources.h"
#include "text/Symbols.h"

namespace spirnir::report {
namespace {

/// Every number in order: a resource is at most an array of matrices.
void writeNumbers(llvm::json::OStream &json, const Resource &resource) {
  auto partOf = [](const Constant *whole, uint32_t index) {
    return whole->isZero() ? whole : whole->elements()[index];
  };
  auto writeVector = [&](const Constant *vector, const Type *type) {
    for (unsigned i = 0; i < type->numComponents(); ++i)
      json.value(numberOf(vector->isZero() ? 0 : vector->components()[i], type));
  };
  const Type *type = resource.type;
  for (uint32_t i = 0; i < resource.arraySize; ++i) {
    const Constant *element =
        resource.arrayStride ? partOf(resource.initializer, i) : resource.initializer;
    if (type->isValue())
      writeVector(element, type);
    else
      for (uint32_t column = 0; column < type->length(); ++column)
        writeVector(partOf(element, column), type->element());
  }
}

void writeResource(llvm::json::OStream &json, const Resource &resource) {
  writeString(json, "name", resource.name);
  writeString(json, "type", text::typeName(resource.type));
  json.attribute("array_size", resource.arraySize);
  json.attribute("referenced", resource.referenced);
  for (auto [key, value, absent] : {std::tuple("location", resource.location, kNone),
                                    {"component", resource.component, 0},
                                    {"index", resource.index, 0},
                                    {"unit", resource.unit, kNone},
                                    {"buffer", resource.buffer, kNone},
                                    {"offset", resource.offset, kNone},
                                    {"array_stride", resource.arrayStride, 0},
                                    {"matrix_stride", resource.matrixStride, 0},
                                    {"top_level_array_size", resource.topLevelArraySize, 1},
                                    {"top_level_array_stride", resource.topLevelArrayStride, 0}})
    if (value != absent)
      json.attribute(key, value);
  if (resource.patch)
    json.attribute("patch", true);
  if (resource.rowMajor)
    json.attribute("row_major", true);
  // OpenGL starts every uniform at zero, and an array of zeros may be of any length.
  if (resource.initializer && !resource.initializer->isZero())
    json.attributeArray("initializer", [&] { writeNumbers(json, resource); });
}

} // namespace

void writeProgramResources(llvm::json::OStream &json, const Shader &shader) {
  json.attributeObject("resources", [&] {
    Diagnostics diagnostics;
    std::optional<Resources> all = gatherResources(shader, diagnostics);
    if (!all)
      return writeString(json, "error", diagnostics.back().message);
    for (auto [key, list] : {std::pair("uniforms", &all->uniforms),
                             {"buffer_variables", &all->bufferVariables},
                             {"inputs", &all->inputs},
                             {"outputs", &all->outputs}})
      writeObjects(json, key, *list,
                   [&](const Resource &resource) { writeResource(json, resource); });
    for (auto [key, list] : {std::pair("uniform_blocks", &all->uniformBlocks),
                             {"storage_blocks", &all->storageBlocks},
                             {"atomic_counter_buffers", &all->atomicCounterBuffers}})
      writeObjects(json, key, *list, [&](const ResourceBuffer &buffer) {
        writeString(json, "name", buffer.name);
        json.attribute("binding", buffer.binding);
        json.attribute("size", buffer.size);
        json.attribute("referenced", buffer.referenced);
      });
    if (all->defaultBlockSize)
      json.attribute("default_block_size", all->defaultBlockSize);
  });
}

} // namespace spirnir::report
