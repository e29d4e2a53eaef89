// spirnir-cpu CASE.json…: runs compute cases, in the form that spirnir-run takes, on the back end.
#include "Backend.h"

#include <spirnir/Translate.h>

#include <llvm/Support/JSON.h>

#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

namespace cpu {
namespace {

std::string readFile(const std::filesystem::path &path) {
  std::ifstream file(path, std::ios::binary);
  if (!file)
    throw Error("cannot read " + path.string());
  return {std::istreambuf_iterator<char>(file), {}};
}

template <class T> auto required(T found) {
  if (!found)
    throw Error("a field of the case is missing, or is of the wrong type");
  return *found;
}

uint32_t number(const Object &object, const char *key) {
  return object.getInteger(key).value_or(0);
}

std::vector<Object> objects(const Object &object, const char *key) {
  std::vector<Object> all;
  if (const Array *array = object.getArray(key))
    for (const Value &element : *array)
      all.push_back(required(element.getAsObject()));
  return all;
}

Bytes bytesOf(const Object &object) {
  Bytes bytes(number(object, "zero"));
  for (llvm::StringRef hex = object.getString("hex").value_or(""); !hex.empty();
       hex = hex.substr(2)) {
    uint8_t byte = 0;
    if (hex.size() < 2 || hex.take_front(2).getAsInteger(16, byte))
      throw Error("\"hex\" needs pairs of hexadecimal digits");
    bytes.push_back(std::byte{byte});
  }
  return bytes;
}

spirnir::ShaderPtr translate(const Object &test, const std::filesystem::path &folder) {
  spirnir::Options options;
  options.stage = spirnir::Stage::Compute;
  if (auto entry = test.getString("entry"))
    options.entryPoint = *entry;
  for (const Object &constant : objects(test, "spec")) {
    Bytes bytes = bytesOf(constant);
    auto &value = options.specializations.emplace_back();
    value = {.id = number(constant, "id"), .size = static_cast<uint32_t>(bytes.size())};
    std::copy_n(bytes.data(), std::min(bytes.size(), sizeof value.bits),
                reinterpret_cast<std::byte *>(&value.bits));
  }
  std::string module = readFile(folder / required(test.getString("module")).str());
  spirnir::Diagnostics diagnostics;
  if (auto shader = spirnir::translate(std::as_bytes(std::span(module)), options, diagnostics))
    return shader;
  throw Error(diagnostics);
}

Bytes &bufferOf(Dispatch &dispatch, const Object &buffer) {
  std::vector<Bytes> &elements =
      dispatch.buffers[{number(buffer, "set"), number(buffer, "binding")}];
  size_t element = number(buffer, "element");
  elements.resize(std::max(elements.size(), element + 1));
  return elements[element];
}

template <class Float>
bool holdsFloats(std::span<const std::byte> bytes, const Array *expected, double tolerance) {
  for (size_t i = 0; expected && i < expected->size(); ++i) {
    Float found;
    if (bytes.size() < (i + 1) * sizeof found)
      return false;
    std::memcpy(&found, &bytes[i * sizeof found], sizeof found);
    if (!(std::abs(static_cast<double>(found) - required((*expected)[i].getAsNumber())) <=
          tolerance))
      return false;
  }
  return true;
}

bool holds(const Bytes &buffer, const Object &expected) {
  auto bytes =
      std::span(buffer).subspan(std::min<size_t>(number(expected, "offset"), buffer.size()));
  Bytes exact = bytesOf(expected);
  double tolerance = expected.getNumber("tolerance").value_or(0);
  return std::ranges::mismatch(exact, bytes).in1 == exact.end() &&
         holdsFloats<_Float16>(bytes, expected.getArray("f16"), tolerance) &&
         holdsFloats<float>(bytes, expected.getArray("f32"), tolerance) &&
         holdsFloats<double>(bytes, expected.getArray("f64"), tolerance);
}

bool passes(const std::filesystem::path &path) {
  llvm::Expected<Value> parsed = llvm::json::parse(readFile(path));
  if (!parsed)
    throw Error(toString(parsed.takeError()));
  const Object test = required(parsed->getAsObject());
  Dispatch dispatch;
  if (const Array *groups = test.getArray("groups"))
    for (size_t axis = 0; axis < std::min(groups->size(), dispatch.groups.size()); ++axis)
      dispatch.groups[axis] = required((*groups)[axis].getAsInteger());
  if (const Object *push = test.getObject("push"))
    dispatch.pushConstants = bytesOf(*push);
  for (const Object &buffer : objects(test, "buffers"))
    bufferOf(dispatch, buffer) = bytesOf(buffer);

  run(*translate(test, path.parent_path()), dispatch);
  for (const Object &buffer : objects(test, "buffers"))
    for (const Object &expected : objects(buffer, "expect"))
      if (!holds(bufferOf(dispatch, buffer), expected))
        return false;
  return true;
}

} // namespace
} // namespace cpu

int main(int argc, char **argv) {
  if (argc < 2) {
    llvm::errs() << "usage: spirnir-cpu CASE.json...\n";
    return 2;
  }
  int right = 0, wrong = 0, refused = 0;
  for (const char *path : std::span(argv + 1, argv + argc)) {
    try {
      bool passed = cpu::passes(path);
      ++(passed ? right : wrong);
      if (!passed)
        llvm::outs() << path << ": wrong values\n";
    } catch (const std::exception &error) {
      ++refused;
      (llvm::outs() << path << ": ").write_escaped(error.what()) << '\n';
    }
  }
  llvm::outs() << right << " right, " << wrong << " wrong, " << refused << " refused\n";
  return wrong || refused;
}
