#include "emit/module/Module.h"
#include "support/Failure.h"

namespace spirnir::emit {
namespace {

constexpr uint32_t kMagicNumber = 0x07230203;
/// Tool 0, which Khronos reserves for unregistered tools, in its first version.
constexpr uint32_t kGenerator = 1;

uint32_t newestVersion(std::span<const Shader *const> shaders) {
  uint32_t version = 0;
  for (const Shader *shader : shaders)
    version = std::max(version, shader->spirvVersion());
  if (version < 0x10000 || version > 0x10600 || (version & 0xff))
    fail("the shader's SPIR-V version must be from 1.0 to 1.6");
  return version;
}

} // namespace

void appendString(Words &words, std::string_view text) {
  size_t first = words.size();
  words.append(text.size() / 4 + 1, 0U);
  for (size_t i = 0; i < text.size(); ++i)
    words[first + i / 4].value |= uint32_t{static_cast<uint8_t>(text[i])} << (i % 4 * 8);
}

Module::Module(std::span<const Shader *const> shaders)
    : version_(newestVersion(shaders)), memoryModel_(shaders[0]->memoryModel()),
      limits_(shaders[0]->limits()), capabilities_(shaders, version_) {
  for (const Shader *shader : shaders)
    if (shader->memoryModel() != memoryModel_)
      fail("the shaders of one module must have one memory model");
    else if (shader->environment() != shaders[0]->environment())
      fail("the shaders of one module must be for one environment");
}

Id Module::newId() {
  if (bound_ >= limits_.idBound)
    failLimit("the number of IDs to write", "id-bound", limits_.idBound);
  return bound_++;
}

void Module::add(Section section, Op op, WordList operands) {
  size_t count = operands.size() + 1;
  if (count > UINT16_MAX)
    fail(spv::name(op), " would need ", count, " words, but an instruction holds at most 65535");
  numWords_ += count;
  if (numWords_ > limits_.moduleBytes / 4)
    failLimit("the size of the module to write", "module-bytes", limits_.moduleBytes);
  auto opcode = static_cast<uint32_t>(op);
  if (!usedOps_[opcode]) {
    usedOps_[opcode] = true;
    capabilities_.use(op);
  }
  std::vector<uint32_t> &out = words(section);
  out.push_back(static_cast<uint32_t>(count) << 16 | opcode);
  for (Word word : operands)
    out.push_back(word.value);
}

std::pair<Id, bool> Module::lookUp(Op op, Id resultType, WordList operands, uint32_t variant) {
  Words key{op, resultType, variant};
  key.append(operands.begin(), operands.end());
  auto [entry, isNew] = declarations_.try_emplace(
      {reinterpret_cast<const char *>(key.data()), key.size_in_bytes()}, 0);
  if (isNew) {
    // The key ends in the operands, so the instruction can be built over its head.
    key[1] = resultType;
    key[2] = entry->second = newId();
    add(Section::Globals, op, WordList(key).drop_front(resultType ? 1 : 2));
  }
  return {entry->second, isNew};
}

Id Module::uniqueStrided(Op op, WordList operands, uint32_t stride, Id strideConstant) {
  auto [id, isNew] = lookUp(op, 0, operands, stride);
  if (isNew && strideConstant)
    add(Section::Decorations, Op::DecorateId, {id, Decoration::ArrayStrideIdEXT, strideConstant});
  else if (isNew && stride)
    decorate(id, Decoration::ArrayStride, {stride});
  return id;
}

Id Module::import(std::string_view instructionSet) {
  Id &id = imports_[instructionSet];
  if (!id) {
    Words operands{id = newId()};
    appendString(operands, instructionSet);
    add(Section::Imports, Op::ExtInstImport, operands);
    if (instructionSet.starts_with("SPV_"))
      capabilities_.requireExtension(instructionSet);
  }
  return id;
}

void Module::name(Target target, std::string_view text) {
  if (text.empty())
    return;
  Words operands{target.id};
  if (target.member != kNone)
    operands.push_back(target.member);
  appendString(operands, text);
  add(Section::Names, target.member == kNone ? Op::Name : Op::MemberName, operands);
}

void Module::decorate(Target target, Decoration decoration, WordList operands) {
  Words all{target.id};
  if (target.member != kNone)
    all.push_back(target.member);
  all.push_back(capabilities_.use(decoration));
  all.append(operands.begin(), operands.end());
  add(Section::Decorations, target.member == kNone ? Op::Decorate : Op::MemberDecorate, all);
}

void Module::decorateOnce(Id id, Decoration decoration) {
  if (decoratedOnce_.insert({id, Word(decoration).value}).second)
    decorate(id, decoration);
}

std::vector<uint32_t> Module::finish() {
  bool physical = capabilities_.isRequired(Capability::PhysicalStorageBufferAddresses);
  add(Section::MemoryModel, Op::MemoryModel,
      {physical ? spv::AddressingModel::PhysicalStorageBuffer64 : spv::AddressingModel::Logical,
       capabilities_.use(hasVulkanMemoryModel() ? spv::MemoryModel::Vulkan
                                                : spv::MemoryModel::GLSL450)});
  for (Capability capability : capabilities_.required())
    add(Section::Preamble, Op::Capability, {capability});
  for (std::string_view extension : capabilities_.extensions()) {
    Words operands;
    appendString(operands, extension);
    add(Section::Preamble, Op::Extension, operands);
  }

  std::vector<uint32_t> module{kMagicNumber, version_, kGenerator, bound_, 0};
  module.reserve(module.size() + numWords_);
  for (const std::vector<uint32_t> &section : sections_)
    module.insert(module.end(), section.begin(), section.end());
  return module;
}

} // namespace spirnir::emit
