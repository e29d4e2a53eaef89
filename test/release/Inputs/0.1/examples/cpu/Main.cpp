// spirnir-cpu CASE.json…: runs compute cases, in a part of spirnir-run's format, on the back end.
#include "Backend.h"

#include <spirnir/Translate.h>

#include <llvm/Support/JSON.h>

#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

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

/// A key that was skipped could turn an expectation into none.
void refuseOtherKeys(const Value &value) {
  static constexpr llvm::StringRef kKnown[] = {
      "comment", "module", "entry",   "groups",  "subgroup_size", "spec",   "id",        "push",
      "buffers", "set",    "binding", "element", "expect",        "offset", "tolerance", "zero",
      "hex",     "u32",    "i32",     "f16",     "f32",           "f64"};
  if (const Array *array = value.getAsArray())
    std::ranges::for_each(*array, refuseOtherKeys);
  if (const Object *object = value.getAsObject())
    for (const auto &[key, field] : *object) {
      if (!llvm::is_contained(kKnown, llvm::StringRef(key)))
        throw Error("the key '" + key.str() + "' is not supported");
      refuseOtherKeys(field);
    }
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

template <class Number> void append(Bytes &bytes, const Array *list) {
  for (size_t i = 0; list && i < list->size(); ++i) {
    Number number;
    if constexpr (std::is_integral_v<Number>)
      number = static_cast<Number>(required((*list)[i].getAsInteger()));
    else
      number = static_cast<Number>(required((*list)[i].getAsNumber()));
    std::ranges::copy(std::as_bytes(std::span(&number, 1)), std::back_inserter(bytes));
  }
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
  append<uint32_t>(bytes, object.getArray("u32"));
  append<int32_t>(bytes, object.getArray("i32"));
  append<_Float16>(bytes, object.getArray("f16"));
  append<float>(bytes, object.getArray("f32"));
  append<double>(bytes, object.getArray("f64"));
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

/// Whether there is a list, and `bytes`, which has room for it, starts with floats close to it.
template <class Float> bool isNear(const std::byte *bytes, const Array *list, double tolerance) {
  return list && std::ranges::all_of(*list, [&](const Value &expected) {
           Float found;
           std::memcpy(&found, std::exchange(bytes, bytes + sizeof found), sizeof found);
           return std::abs(static_cast<double>(found) - required(expected.getAsNumber())) <=
                  tolerance;
         });
}

bool holds(const Bytes &buffer, const std::vector<Object> &expectations) {
  size_t end = 0;
  for (const Object &expected : expectations) {
    Bytes exact = bytesOf(expected);
    size_t offset = expected.get("offset") ? number(expected, "offset") : end;
    end = offset + exact.size();
    if (end > buffer.size())
      return false;
    const std::byte *found = buffer.data() + offset;
    double tolerance = expected.getNumber("tolerance").value_or(0);
    if (!std::equal(exact.begin(), exact.end(), found) &&
        !isNear<_Float16>(found, expected.getArray("f16"), tolerance) &&
        !isNear<float>(found, expected.getArray("f32"), tolerance) &&
        !isNear<double>(found, expected.getArray("f64"), tolerance))
      return false;
  }
  return true;
}

bool passes(const std::filesystem::path &path) {
  llvm::Expected<Value> parsed = llvm::json::parse(readFile(path));
  if (!parsed)
    throw Error(toString(parsed.takeError()));
  refuseOtherKeys(*parsed);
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
  return std::ranges::all_of(objects(test, "buffers"), [&](const Object &buffer) {
    return holds(bufferOf(dispatch, buffer), objects(buffer, "expect"));
  });
}

} // namespace
} // namespace cpu

int main(int argc, char **argv) {
  bool wantsHelp = argc > 1 && llvm::is_contained({"--help", "-h"}, llvm::StringRef(argv[1]));
  if (argc < 2 || wantsHelp) {
    (wantsHelp ? llvm::outs() : llvm::errs())
        << "usage: spirnir-cpu CASE.json...\n"
           "Compiles each case's compute shader for this CPU, runs it, and checks the values.\n";
    return wantsHelp ? 0 : 2;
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
