#include "Case.h"

#include <algorithm>

namespace spirnir::runner {
namespace {

using interpret::Buffer;

constexpr uint32_t kFormatVersion = 1;

template <NamedEnum E> E readName(const Field &field, const char *what) {
  std::optional<E> value = fromName<E>(field.text());
  if (!value)
    field.reject("must name ", what, ", not \"", field.text(), "\"");
  return *value;
}

Numbers readTypedNumbers(Field &object) {
  std::optional<Numbers> numbers = readNumbers(object);
  if (!numbers || numbers->bytes.empty())
    object.reject("needs some values, as in \"f32\": [1.5] or \"hex\": \"0000c03f\"");
  return *numbers;
}

Specialization readSpecialization(Field &object) {
  Specialization constant{.id = object.get("id").number()};
  Numbers value = readTypedNumbers(object);
  if (value.bytes.size() > sizeof(constant.bits))
    object.reject("has more than 8 bytes");
  constant.size = value.bytes.size();
  constant.bits = Format::of(ScalarKind::Uint, 64).load(value.bytes, 0);
  object.rejectOtherKeys();
  return constant;
}

PortValues readPortValues(Field &object, uint32_t defaultInvocation) {
  interpret::Port port{.invocation = object.number("invocation", defaultInvocation),
                       .vertex = object.number("vertex", kNone),
                       .location = object.number("location", 0),
                       .index = object.number("index", 0)};
  std::optional<Field> builtIn = object.find("builtin");
  if (builtIn.has_value() == object.find("location").has_value())
    object.reject("needs either \"location\" or \"builtin\"");
  if (builtIn)
    port.builtIn = readName<BuiltIn>(*builtIn, "a built-in as SPIR-V does, such as Position");
  PortValues values{port.advanced(object.number("component", 0)), readTypedNumbers(object)};
  object.rejectOtherKeys();
  return values;
}

/// Buffers are declared first and filled later, since one may hold the address of another.
class BufferReader {
public:
  BufferReader(Case &result, uint64_t maxBytes) : case_(result), bytesLeft_(maxBytes) {}

  void declare(Field object, Buffer::Role role) {
    Buffer buffer{.role = role, .name = object.path()};
    if (std::optional<Field> name = object.find("name")) {
      buffer.name = concat("\"", name->text(), "\"");
      if (!positions_.emplace(name->text(), objects_.size()).second)
        name->reject("is the name of another buffer too");
      if (role == Buffer::Role::Descriptor && !object.find("binding"))
        buffer.role = Buffer::Role::AddressOnly;
    }
    if (buffer.role == Buffer::Role::Descriptor)
      bind(buffer, object);
    case_.job.buffers.push_back(std::move(buffer));
    objects_.push_back(std::move(object));
  }

  void fillAll() {
    for (size_t i = 0; i < objects_.size(); ++i)
      case_.notes.push_back(fill(case_.job.buffers[i].bytes, objects_[i]));
  }

private:
  void bind(Buffer &buffer, Field &object) {
    buffer.set = object.number("set", 0);
    buffer.binding = object.get("binding").number();
    buffer.element = object.number("element", 0);
    buffer.name = concat("set ", buffer.set, " binding ", buffer.binding,
                         buffer.element ? concat(" element ", buffer.element) : "");
    if (!bound_.insert(buffer.name).second)
      object.reject("is a second buffer at ", buffer.name);
  }

  BufferNotes fill(std::vector<uint8_t> &bytes, Field &object) {
    BufferNotes notes;
    std::optional<Numbers> contents = readContents(object);
    std::vector<Part> parts = readParts(object, "parts");
    if (!contents && parts.empty())
      object.reject("needs contents: \"zero\", \"hex\", \"parts\" or a list such as \"f32\"");
    if (contents)
      parts.insert(parts.begin(), {0, std::move(*contents)});
    for (const auto &[offset, numbers] : parts) {
      if (offset + numbers.bytes.size() > bytes.size())
        grow(bytes, offset + numbers.bytes.size(), object);
      std::ranges::copy(numbers.bytes, bytes.data() + offset);
    }

    notes.expected = readParts(object, "expect");
    for (const auto &[offset, numbers] : notes.expected)
      if (offset + numbers.bytes.size() > bytes.size())
        object.reject("has ", bytes.size(), " bytes, but expects ", numbers.bytes.size(),
                      " at offset ", offset);
    notes.format = (notes.expected.empty() ? parts : notes.expected).front().numbers.format;
    if (std::optional<Field> format = object.find("print"))
      notes.format = &Format::named(*format);
    object.rejectOtherKeys();
    return notes;
  }

  /// A part with no offset follows the one before.
  std::vector<Part> readParts(Field &buffer, llvm::StringRef key) {
    std::vector<Part> parts;
    uint64_t end = 0;
    for (Field &object : buffer.elements(key)) {
      std::optional<Field> offset = object.find("offset");
      std::optional<Numbers> numbers = readContents(object);
      object.rejectOtherKeys();
      parts.push_back({offset ? offset->number() : end,
                       numbers ? std::move(*numbers) : readTypedNumbers(object)});
      end = parts.back().offset + parts.back().numbers.bytes.size();
    }
    return parts;
  }

  std::optional<Numbers> readContents(Field &object) {
    std::optional<Numbers> numbers = readNumbers(object);
    std::optional<Field> zeros = object.find("zero"), target = object.find("address_of");
    if (numbers.has_value() + zeros.has_value() + target.has_value() > 1)
      object.reject("has more than one of a list of values, \"zero\" and \"address_of\"");
    if (zeros)
      grow(numbers.emplace().bytes, zeros->number(), object);
    if (target) {
      auto found = positions_.find(target->text());
      if (found == positions_.end())
        target->reject("must be the \"name\" of a buffer");
      numbers = Numbers{&Format::of(ScalarKind::Uint, 64)};
      numbers->append(interpret::addressOfBuffer(found->second) + object.number("plus", 0));
    }
    return numbers;
  }

  void grow(std::vector<uint8_t> &bytes, uint64_t size, const Field &object) {
    if (size - bytes.size() > bytesLeft_)
      failLimit(object.path(), "memory-bytes", case_.options.limits.memoryBytes);
    bytesLeft_ -= size - bytes.size();
    bytes.resize(size);
  }

  Case &case_;
  uint64_t bytesLeft_;
  std::vector<Field> objects_;
  std::map<std::string, size_t> positions_;
  std::set<std::string> bound_;
};

void readShaderChoice(Field &root, Case &result) {
  if (std::optional<Field> module = root.find("module"))
    result.module = module->text();
  if (std::optional<Field> entry = root.find("entry"))
    result.options.entryPoint = entry->text();
  if (std::optional<Field> stage = root.find("stage"))
    result.options.stage = readName<Stage>(*stage, "a stage, such as vertex");
  for (Field &object : root.elements("spec"))
    result.options.specializations.push_back(readSpecialization(object));
}

void readDispatch(Field &root, interpret::Job &job) {
  if (std::optional<Field> groups = root.find("groups")) {
    std::vector<Field> counts = groups->elements();
    if (counts.size() != job.groups.size())
      groups->reject("must have 3 numbers");
    for (size_t i = 0; i < counts.size(); ++i)
      job.groups[i] = counts[i].number();
  }
  job.invocations = root.number("invocations", 1);
  job.subgroupSize = root.number("subgroup_size", 0);
}

void readInterface(Field &root, Case &result) {
  for (Field &object : root.elements("inputs")) {
    PortValues input = readPortValues(object, kNone);
    const Format &format = *input.numbers.format;
    for (size_t i = 0; i < input.numbers.size(); ++i)
      result.job.inputs.set(input.port(i), input.numbers[i], format.kind, format.bitSize);
  }
  for (Field &object : root.elements("outputs"))
    result.outputs.push_back(readPortValues(object, 0));
  if (std::optional<Field> events = root.find("events")) {
    result.events.emplace();
    for (const Field &event : events->elements())
      result.events->push_back(event.text());
  }
}

} // namespace

Case parseCase(llvm::StringRef text, const Limits &limits) {
  llvm::json::Value document = parseJson(text);
  Field root(document, "");
  if (uint32_t version = root.number("version", kFormatVersion); version != kFormatVersion)
    fail("the case has version ", version, ", and this tool reads version ", kFormatVersion);
  Case result;
  result.options.limits = limits;
  readShaderChoice(root, result);
  readDispatch(root, result.job);
  readInterface(root, result);

  BufferReader buffers(result, limits.memoryBytes);
  for (Field &object : root.elements("buffers"))
    buffers.declare(object, Buffer::Role::Descriptor);
  for (auto [key, role] : {std::pair("push", Buffer::Role::PushConstants),
                           std::pair("heap", Buffer::Role::ResourceHeap),
                           std::pair("payload", Buffer::Role::TaskPayload)})
    if (std::optional<Field> object = root.find(key))
      buffers.declare(*object, role);
  buffers.fillAll();
  root.rejectOtherKeys();
  return result;
}

} // namespace spirnir::runner
