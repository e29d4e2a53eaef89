// What variables and shaders keep behind accessors, as plain values. Copying, IR text and binary IR
// all go through these, so that a new field is added in one place.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

/// All of a variable but its name, type, mode and initializer.
struct VariableQualifiers {
  uint32_t set = kNone;
  uint32_t binding = kNone;
  uint32_t inputAttachment = kNone;
  Flags<Access> access;
  bool relaxedPrecision = false;
  InterfaceInfo io;
  uint32_t offset = 0;

  static VariableQualifiers of(const Variable &variable) {
    return {variable.descriptorSet(), variable.binding(),          variable.inputAttachmentIndex(),
            variable.access(),        variable.relaxedPrecision(), variable.io(),
            variable.offset()};
  }
  void applyTo(Variable &variable) const {
    variable.setBinding(set, binding);
    variable.setInputAttachmentIndex(inputAttachment);
    variable.setAccess(access);
    variable.setRelaxedPrecision(relaxedPrecision);
    variable.io() = io;
    variable.setOffset(offset);
  }
};

/// All of a shader but its stage, its name and its lists.
struct ShaderProperties {
  uint32_t spirvVersion = 0;
  MemoryModel memoryModel{};
  uint32_t subgroupSize = 0;
  Environment environment{};
  bool sampleShading = false;

  static ShaderProperties of(const Shader &shader) {
    return {shader.spirvVersion(), shader.memoryModel(), shader.subgroupSize(),
            shader.environment(), shader.sampleShading()};
  }
  void applyTo(Shader &shader) const {
    shader.setSpirvVersion(spirvVersion);
    shader.setMemoryModel(memoryModel);
    shader.setSubgroupSize(subgroupSize);
    shader.setEnvironment(environment);
    shader.setSampleShading(sampleShading);
  }
};

} // namespace spirnir
