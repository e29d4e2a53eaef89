// Targets, lowering and linking.
#include "capi/Handles.h"
#include "spirnir/Link.h"
#include "spirnir/Lowering.h"
#include "spirnir/Passes.h"
#include "spirnir/Target.h"
#include "support/Failure.h"

#include <bit>

using namespace spirnir;
using capi::reporting;

struct spirnir_lowering final : LoweringCallbacks {
  template <class Function> struct Callback {
    Function call = nullptr;
    void *user = nullptr;
  };

  spirnir_lowering() { options.callbacks = this; }

  Instr *descriptor(Builder &builder, const Descriptor &element) override {
    uint32_t first = 0, stride = 1;
    if (!descriptors.call ||
        !descriptors.call(descriptors.user, element.set, element.binding, &first, &stride))
      return nullptr;
    Instr *step = builder.imul(element.index, builder.immInt(stride));
    return builder.iadd(step, builder.immInt(first));
  }

  uint32_t driverLocation(const Variable &variable, Slot slot) override {
    spirnir_slot place = capi::wrap(slot);
    return locations.call
               ? locations.call(locations.user, variable.mode() == Mode::ShaderOut, &place)
               : kNone;
  }

  bool keepVector(const AluInstr &alu) override {
    return vectors.call &&
           // NOLINTNEXTLINE(*-stringview-data-usage): a literal.
           vectors.call(vectors.user, name(alu.op()).data(), alu.bitSize(), alu.numComponents());
  }

  LoweringOptions options;
  Callback<spirnir_descriptor_callback> descriptors;
  Callback<spirnir_location_callback> locations;
  Callback<spirnir_vector_callback> vectors;
};

namespace {

Target *targetOf(spirnir_target *target) { return reinterpret_cast<Target *>(target); }
const Target *targetOf(const spirnir_target *target) {
  return reinterpret_cast<const Target *>(target);
}
spirnir_target *handleOf(TargetPtr target) {
  return reinterpret_cast<spirnir_target *>(target.release());
}

/// By spirnir_memory.
constexpr MemoryOptions LoweringOptions::*kMemories[] = {
    &LoweringOptions::ubo, &LoweringOptions::ssbo, &LoweringOptions::pushConstants,
    &LoweringOptions::shared, &LoweringOptions::scratch};

static_assert(SPIRNIR_ADDRESS_INDEX_OFFSET == static_cast<int>(AddressFormat::IndexOffset) &&
              SPIRNIR_ADDRESS_OFFSET_32 == static_cast<int>(AddressFormat::Offset32) &&
              SPIRNIR_ADDRESS_GLOBAL_64 == static_cast<int>(AddressFormat::Global64) &&
              SPIRNIR_ADDRESS_DEREF == static_cast<int>(AddressFormat::Deref));

} // namespace

spirnir_target *spirnir_target_parse(const char *json, size_t size,
                                     spirnir_diagnostics **diagnostics) {
  return reporting(diagnostics,
                   [&](Diagnostics &said) { return handleOf(parseTarget({json, size}, said)); });
}

spirnir_target *spirnir_target_create() {
  return reporting(nullptr, [](Diagnostics &said) { return handleOf(createTarget(said)); });
}

void spirnir_target_destroy(spirnir_target *target) { TargetPtr owner(targetOf(target)); }

bool spirnir_target_add_op(spirnir_target *target, const char *op, uint32_t bitSize,
                           spirnir_diagnostics **diagnostics) {
  return reporting(diagnostics, [&](Diagnostics &said) {
    std::optional<AluOp> known = fromName<AluOp>(op);
    if (!known)
      said.emplace_back().message = concat("there is no ALU op named '", op, "'");
    return known && addTargetOp(*targetOf(target), *known, bitSize, said);
  });
}

bool spirnir_target_has_op(const spirnir_target *target, const char *op, uint32_t bitSize) {
  std::optional<AluOp> known = fromName<AluOp>(op);
  return known && targetHasOp(*targetOf(target), *known, bitSize);
}

bool spirnir_target_set_option(spirnir_target *target, const char *key, uint32_t value,
                               spirnir_diagnostics **diagnostics) {
  return reporting(diagnostics, [&](Diagnostics &said) {
    return setTargetOption(*targetOf(target), key, value, said);
  });
}

spirnir_lowering *spirnir_lowering_create() { return new (std::nothrow) spirnir_lowering; }

void spirnir_lowering_destroy(spirnir_lowering *lowering) { delete lowering; }

bool spirnir_lowering_set_memory(spirnir_lowering *lowering, spirnir_memory memory,
                                 spirnir_address_format format, uint32_t baseAlignment,
                                 bool robust) {
  auto wanted = static_cast<AddressFormat>(format);
  bool suitsAny = format == SPIRNIR_ADDRESS_GLOBAL_64 || format == SPIRNIR_ADDRESS_DEREF;
  if (memory == SPIRNIR_MEMORY_GLOBAL && suitsAny && !robust) {
    lowering->options.global = wanted;
    return true;
  }
  if (static_cast<size_t>(memory) >= std::size(kMemories) || !std::has_single_bit(baseAlignment))
    return false;
  // A memory's own format is its default.
  if (!suitsAny && wanted != (LoweringOptions().*kMemories[memory]).format)
    return false;
  lowering->options.*kMemories[memory] = {wanted, baseAlignment, robust};
  return true;
}

void spirnir_lowering_set_descriptors(spirnir_lowering *lowering,
                                      spirnir_descriptor_callback callback, void *user) {
  lowering->descriptors = {callback, user};
}

void spirnir_lowering_set_locations(spirnir_lowering *lowering, spirnir_location_callback callback,
                                    void *user) {
  lowering->locations = {callback, user};
}

void spirnir_lowering_set_vectors(spirnir_lowering *lowering, spirnir_vector_callback callback,
                                  void *user) {
  lowering->vectors = {callback, user};
}

bool spirnir_run_passes_for(spirnir_shader *shader, const char *pipeline,
                            const spirnir_target *target, const spirnir_lowering *lowering,
                            spirnir_diagnostics **diagnostics) {
  return reporting(diagnostics, [&](Diagnostics &said) {
    return runPasses(*unwrap(shader), pipeline, said, lowering ? &lowering->options : nullptr,
                     targetOf(target));
  });
}

bool spirnir_link(spirnir_shader *const *shaders, size_t count, spirnir_diagnostics **diagnostics) {
  return reporting(diagnostics, [&](Diagnostics &said) {
    std::vector<Shader *> stages;
    for (spirnir_shader *shader : std::span(shaders, count))
      stages.push_back(unwrap(shader));
    return linkShaders(stages, said);
  });
}

size_t spirnir_shader_constant_data(const spirnir_shader *shader, void *bytes, size_t size) {
  return copyConstantData(*unwrap(shader), {static_cast<uint8_t *>(bytes), size});
}
