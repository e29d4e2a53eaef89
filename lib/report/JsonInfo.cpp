// Shader info, and what else a pipeline's creation needs of a shader, as JSON.
#include "ir/Evaluate.h"
#include "ir/MemoryLayout.h"
#include "report/Json.h"
#include "spirnir/ShaderInfo.h"
#include "text/Symbols.h"

#include <cmath>

using llvm::json::OStream;

namespace spirnir::report {
namespace {

void writeSlots(OStream &json, llvm::StringRef key, const std::vector<SlotUse> &slots) {
  writeObjects(json, key, slots, [&](const SlotUse &use) {
    writeString(json, "slot", name(use.slot));
    std::string components;
    for (unsigned i = 0; i < 4; ++i)
      if (use.components >> i & 1)
        components += "xyzw"[i];
    writeString(json, "components", components);
  });
}

/// Lists each struct of a buffer or the push constants once, and refers to it by position.
class StructTable {
public:
  explicit StructTable(const Shader &shader)
      : scratch_(shader.limits().memoryBytes), layout_(scratch_) {}

  void writeReference(OStream &json, const Type *type) {
    type = type->withoutArrays();
    if (!type->is(TypeKind::Struct))
      return;
    auto [entry, isNew] = positions_.try_emplace(type, structs_.size());
    if (isNew)
      structs_.push_back(type);
    json.attribute("struct", entry->second);
  }

  void write(OStream &json) {
    if (structs_.empty())
      return;
    json.attributeArray("structs", [&] {
      // Writing a struct adds those in it.
      for (size_t i = 0; i < structs_.size(); ++i) // NOLINT(modernize-loop-convert)
        json.object([&] { writeStruct(json, structs_[i]); });
    });
  }

private:
  void writeStruct(OStream &json, const Type *type) {
    writeString(json, "name", type->name());
    json.attribute("size", layout_.size(type));
    writeObjects(json, "members", type->members(), [&](const Member &member) {
      writeString(json, "name", member.name);
      writeString(json, "type", text::typeName(member.type));
      json.attribute("offset", layout_.memberOffset(type, &member - type->members().data()));
      json.attribute("size", layout_.size(member.type));
      if (member.type->is(TypeKind::Array))
        json.attribute("array_stride", layout_.stride(member.type));
      if (const Type *inner = member.type->withoutArrays(); inner->is(TypeKind::Matrix)) {
        json.attribute("matrix_stride", inner->stride());
        json.attribute("row_major", inner->isRowMajor());
      }
      writeFlags(json, "access", member.access);
      writeReference(json, member.type);
    });
  }

  Scratch<> scratch_;
  MemoryLayout layout_;
  std::vector<const Type *> structs_;
  llvm::DenseMap<const Type *, size_t> positions_;
};

void writeResources(OStream &json, const Shader &shader, const ShaderInfo &info) {
  StructTable structs(shader);
  writeObjects(json, "descriptors", info.descriptors, [&](const DescriptorUse &descriptor) {
    json.attribute("set", descriptor.set);
    json.attribute("binding", descriptor.binding);
    writeString(json, "kind", name(descriptor.kind));
    json.attribute("count", descriptor.count);
    writeFlags(json, "uses", descriptor.uses);
    if (descriptor.variable) {
      writeString(json, "name", descriptor.variable->name());
      structs.writeReference(json, descriptor.variable->type());
    }
  });
  if (info.pushConstantSize)
    json.attributeObject("push_constants", [&] {
      json.attribute("offset", info.pushConstantOffset);
      json.attribute("size", info.pushConstantSize);
      for (const Variable *variable : shader.variables())
        if (variable->mode() == Mode::PushConst && !variable->bank())
          return structs.writeReference(json, variable->type());
    });
  structs.write(json);
}

void writeGathered(OStream &json, const Shader &shader, const ShaderInfo &info) {
  writeSlots(json, "inputs_read", info.inputsRead);
  writeSlots(json, "outputs_written", info.outputsWritten);
  writeSlots(json, "outputs_read", info.outputsRead);
  if (!info.systemValuesRead.empty())
    json.attributeArray("system_values_read", [&] {
      for (BuiltIn builtIn : info.systemValuesRead)
        writeString(json, name(Slot{Slot::Kind::SystemValue, static_cast<uint32_t>(builtIn)}));
    });
  writeResources(json, shader, info);
  if (shader.find(ExecutionMode::LocalSize))
    json.attribute("workgroup_size", llvm::json::Array(info.workgroupSize));
  for (auto [key, size] :
       {std::pair("shared_size", info.sharedSize), std::pair("scratch_size", info.scratchSize),
        std::pair("clip_distances", info.clipDistances),
        std::pair("cull_distances", info.cullDistances)})
    if (size)
      json.attribute(key, size);
  writeObjects(json, "transform_feedback", info.xfbOutputs, [&](const XfbOutput &output) {
    json.attribute("buffer", output.buffer);
    json.attribute("offset", output.offset);
    json.attribute("stride", output.stride);
    json.attribute("stream", output.stream);
    writeString(json, "slot", name(output.slot));
    json.attribute("component", output.component);
    writeString(json, "type", text::typeName(output.type));
  });
  writeFlags(json, "features", info.features);
}

void writeDeclared(OStream &json, const Shader &shader) {
  writeObjects(json, "execution_modes", shader.executionModes(), [&](ExecutionModeEntry entry) {
    writeString(json, "mode", name(entry.mode));
    if (unsigned count = numOperands(entry.mode))
      json.attribute("operands", llvm::json::Array(std::span(entry.operands, count)));
  });
  writeObjects(json, "spec_constants", shader.specConstants(), [&](const SpecConstant &constant) {
    json.attribute("id", constant.id);
    writeString(json, "name", constant.name);
    writeString(json, "type", text::typeName(constant.type));
    json.attribute("default", numberOf(constant.defaultValue, constant.type));
    json.attribute("value", numberOf(constant.value, constant.type));
  });
  if (shader.stage() == Stage::Kernel) {
    writeObjects(json, "arguments", shader.kernelArguments(), [&](const KernelArgument &argument) {
      using enum ArgumentKind;
      bool isPointer = (Global | Constant | Local).has(argument.kind);
      writeString(json, "name", argument.name);
      writeString(json, "kind", isPointer ? "pointer" : name(argument.kind));
      writeString(json, "address_space",
                  isPointer                                   ? name(argument.kind)
                  : (Image | PrintfBuffer).has(argument.kind) ? "global"
                                                              : "private");
      if (argument.kind == InlineSampler)
        json.attribute("sampler_state", argument.samplerState);
      json.attribute("offset", argument.offset);
      json.attribute("size", argument.size);
      json.attribute("alignment", argument.alignment);
    });
    json.attributeArray("printf_strings", [&] {
      for (const char *text : shader.printfStrings())
        writeString(json, text);
    });
  }
  json.attributeArray("capabilities", [&] {
    for (const char *capability : shader.capabilities())
      writeString(json, capability);
  });
}

} // namespace

llvm::json::Value numberOf(uint64_t bits, const Type *type) {
  switch (type->scalarKind()) {
  case ScalarKind::Bool: return bits != 0;
  case ScalarKind::Uint: return bits;
  case ScalarKind::Int: return llvm::SignExtend64(bits, type->bitSize());
  default:
    double value = decodeFloat(bits, type->bitSize(), type->scalarKind());
    if (std::isfinite(value))
      return value;
    return std::isnan(value) ? "nan" : value < 0 ? "-inf" : "inf";
  }
}

void writeInfo(OStream &json, const Shader &shader) {
  json.attributeObject("info", [&] {
    Diagnostics diagnostics;
    if (std::optional<ShaderInfo> info = gatherInfo(shader, diagnostics))
      writeGathered(json, shader, *info);
    else
      writeString(json, "error", diagnostics.back().message);
    writeDeclared(json, shader);
  });
}

} // namespace spirnir::report
