/* spirnir's C API. See docs/embedding.md.
 *
 * No function prints, exits or keeps a pointer that it is given. Threads may work on different
 * objects at once, and may share an object that none of them changes. Each `destroy` accepts null.
 * A function that returns a pointer returns null when it fails; one that returns bool, false. */
#ifndef SPIRNIR_SPIRNIR_H
#define SPIRNIR_SPIRNIR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef SPIRNIR_API
#define SPIRNIR_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif
/* NOLINTBEGIN(readability-identifier-naming) */

/* The library's version, as "0.1.0". */
SPIRNIR_API const char *spirnir_version(void);

/* Diagnostics.
 *
 * A `spirnir_diagnostics **` parameter may be null. Otherwise the call always stores to it: a list
 * for the caller to destroy, or null when there is nothing to say. Null counts as an empty list. */

typedef struct spirnir_diagnostics spirnir_diagnostics;

typedef enum spirnir_severity {
  SPIRNIR_SEVERITY_WARNING, /* The input is invalid, but its meaning is plain. */
  SPIRNIR_SEVERITY_ERROR    /* The input is refused. */
} spirnir_severity;

/* The strings are never null. They may hold any bytes that the input's names do. */
typedef struct spirnir_diagnostic {
  spirnir_severity severity;
  const char *message;
  /* The SPIR-V instruction's place in bytes, and its opcode; 0 and "" where there is none. */
  size_t offset;
  const char *opcode;
  /* The place in the shader's source or in IR text, from 1; "" and 0 where unknown. */
  const char *file;
  uint32_t line;
  uint32_t column;
} spirnir_diagnostic;

/* The list's entry at `index`, which lives as long as the list; null past the end. */
SPIRNIR_API const spirnir_diagnostic *spirnir_diagnostics_get(const spirnir_diagnostics *list,
                                                              size_t index);
SPIRNIR_API size_t spirnir_diagnostics_count(const spirnir_diagnostics *list);
SPIRNIR_API void spirnir_diagnostics_destroy(spirnir_diagnostics *list);

/* Options. A setter that fails changes nothing. */

typedef struct spirnir_options spirnir_options;

/* These two have the layouts of VkSpecializationMapEntry and VkSpecializationInfo. */
typedef struct spirnir_specialization_entry {
  uint32_t id;
  uint32_t offset;
  size_t size;
} spirnir_specialization_entry;

typedef struct spirnir_specialization_info {
  uint32_t entry_count;
  const spirnir_specialization_entry *entries;
  size_t data_size;
  const void *data;
} spirnir_specialization_info;

SPIRNIR_API spirnir_options *spirnir_options_create(void);
SPIRNIR_API void spirnir_options_destroy(spirnir_options *options);

/* Exactly one entry point must match the name and the stage. Null and 0 match any. The stage is
 * one VkShaderStageFlagBits. */
SPIRNIR_API bool spirnir_options_set_entry_point(spirnir_options *options, const char *name);
SPIRNIR_API bool spirnir_options_set_stage(spirnir_options *options, uint32_t stage);

/* The API whose rules the module follows: "vulkan", "opengl" or "opencl". With null, a module with
 * the Kernel capability is for OpenCL, and any other for Vulkan. */
SPIRNIR_API bool spirnir_options_set_environment(spirnir_options *options, const char *name);

/* Null means none. Fails where an entry lies outside the data. */
SPIRNIR_API bool spirnir_options_set_specialization(spirnir_options *options,
                                                    const spirnir_specialization_info *info);

/* The device's capabilities, by their SPIR-V numbers; others are refused. Null means all. */
SPIRNIR_API bool spirnir_options_set_capabilities(spirnir_options *options,
                                                  const uint32_t *capabilities, size_t count);

/* How many input and output locations the device has for the stage. */
SPIRNIR_API void spirnir_options_set_max_locations(spirnir_options *options, uint32_t inputs,
                                                   uint32_t outputs);

/* Makes SubgroupSize a constant; 0 leaves it a system value. */
SPIRNIR_API void spirnir_options_set_subgroup_size(spirnir_options *options, uint32_t size);

/* Makes a fragment shader's ViewIndex a flat input rather than a system value. */
SPIRNIR_API void spirnir_options_set_view_index_is_input(spirnir_options *options, bool input);

/* The sizes in bytes of the device's descriptors in a descriptor heap. */
SPIRNIR_API void spirnir_options_set_descriptor_sizes(spirnir_options *options, uint32_t sampler,
                                                      uint32_t image, uint32_t buffer);

/* Makes warnings errors. */
SPIRNIR_API void spirnir_options_set_strict(spirnir_options *options, bool strict);

/* Sets a limit by the name that its error gives, such as "id-bound". Fails for an unknown name, or
 * a value too large to hold. */
SPIRNIR_API bool spirnir_options_set_limit(spirnir_options *options, const char *name,
                                           uint64_t value);

/* Buffers: text or words that the library wrote. */

typedef struct spirnir_buffer spirnir_buffer;

/* Aligned for words. A zero byte, which the size leaves out, follows. */
SPIRNIR_API const void *spirnir_buffer_data(const spirnir_buffer *buffer);
/* In bytes. */
SPIRNIR_API size_t spirnir_buffer_size(const spirnir_buffer *buffer);
SPIRNIR_API void spirnir_buffer_destroy(spirnir_buffer *buffer);

/* Shaders. */

typedef struct spirnir_shader spirnir_shader;

/* Translates a SPIR-V module, in either byte order and at any address. Any bytes are safe. Null
 * options mean the defaults and the module's only entry point. */
SPIRNIR_API spirnir_shader *spirnir_translate(const void *bytes, size_t size,
                                              const spirnir_options *options,
                                              spirnir_diagnostics **diagnostics);

/* Reads and verifies IR text. Of the options, the entry point, stage and limits apply. */
SPIRNIR_API spirnir_shader *spirnir_parse(const char *text, size_t size,
                                          const spirnir_options *options,
                                          spirnir_diagnostics **diagnostics);

/* Runs passes and pipelines, named as in "driver" or "a,b". After a failure, the shader is fit only
 * to be destroyed. */
SPIRNIR_API bool spirnir_run_passes(spirnir_shader *shader, const char *pipeline,
                                    spirnir_diagnostics **diagnostics);

/* Checks every rule of the IR. No shader that the library made should need it. */
SPIRNIR_API bool spirnir_shader_verify(const spirnir_shader *shader,
                                       spirnir_diagnostics **diagnostics);

SPIRNIR_API size_t spirnir_shader_instruction_count(const spirnir_shader *shader);

/* The IR as text, its interface and resources as JSON, or a SPIR-V module. */
SPIRNIR_API spirnir_buffer *spirnir_shader_print(const spirnir_shader *shader);
SPIRNIR_API spirnir_buffer *spirnir_shader_to_json(const spirnir_shader *shader);
SPIRNIR_API spirnir_buffer *spirnir_shader_to_spirv(const spirnir_shader *shader,
                                                    spirnir_diagnostics **diagnostics);

/* Binary IR, for pipeline caches. The same shader gives the same bytes. */

/* Leaves out word offsets, and all names but the entry point's. */
#define SPIRNIR_SERIALIZE_STRIP 1U

SPIRNIR_API spirnir_buffer *spirnir_shader_serialize(const spirnir_shader *shader, uint32_t flags,
                                                     spirnir_diagnostics **diagnostics);

/* Any bytes are safe, at any address, and what loads has been verified. The options apply as for
 * spirnir_parse. */
SPIRNIR_API spirnir_shader *spirnir_deserialize(const void *bytes, size_t size,
                                                const spirnir_options *options,
                                                spirnir_diagnostics **diagnostics);

/* A cryptographic hash of all that the shader means. Names and word offsets do not count. */
SPIRNIR_API bool spirnir_shader_hash(const spirnir_shader *shader, uint8_t hash[16],
                                     spirnir_diagnostics **diagnostics);

/* A copy that shares nothing with the original. */
SPIRNIR_API spirnir_shader *spirnir_shader_clone(const spirnir_shader *shader,
                                                 spirnir_diagnostics **diagnostics);

SPIRNIR_API void spirnir_shader_destroy(spirnir_shader *shader);

/* Targets: the ALU ops that hardware has, and its options. See docs/targets.md. */

typedef struct spirnir_target spirnir_target;

/* From the text of a target file. */
SPIRNIR_API spirnir_target *spirnir_target_parse(const char *json, size_t size,
                                                 spirnir_diagnostics **diagnostics);
/* With every option at its default, and only the ops that move bits. */
SPIRNIR_API spirnir_target *spirnir_target_create(void);
SPIRNIR_API void spirnir_target_destroy(spirnir_target *target);

/* An op goes by its name, and counts under the widest of its result and sources. */
SPIRNIR_API bool spirnir_target_add_op(spirnir_target *target, const char *op, uint32_t bit_size,
                                       spirnir_diagnostics **diagnostics);
SPIRNIR_API bool spirnir_target_has_op(const spirnir_target *target, const char *op,
                                       uint32_t bit_size);
/* The key is as in a file, with a dot after its group. True is 1, and a list of sizes their sum. */
SPIRNIR_API bool spirnir_target_set_option(spirnir_target *target, const char *key, uint32_t value,
                                           spirnir_diagnostics **diagnostics);

/* Lowering: where a driver keeps things. See docs/lowering.md. Unlike any other object, this one
 * keeps the callbacks and the `user` pointers that it is given. */

typedef struct spirnir_lowering spirnir_lowering;

typedef enum spirnir_memory {
  SPIRNIR_MEMORY_UBO,
  SPIRNIR_MEMORY_SSBO,
  SPIRNIR_MEMORY_PUSH_CONSTANTS,
  SPIRNIR_MEMORY_SHARED,
  SPIRNIR_MEMORY_SCRATCH,
  SPIRNIR_MEMORY_GLOBAL /* Physical pointers and the shader record. */
} spirnir_memory;

typedef enum spirnir_address_format {
  SPIRNIR_ADDRESS_INDEX_OFFSET, /* For uniform and storage buffers. */
  SPIRNIR_ADDRESS_OFFSET_32,    /* For push constants, shared and scratch memory. */
  SPIRNIR_ADDRESS_GLOBAL_64,
  SPIRNIR_ADDRESS_DEREF /* Leaves the memory's derefs as they are. */
} spirnir_address_format;

typedef enum spirnir_slot_kind {
  SPIRNIR_SLOT_NONE,
  SPIRNIR_SLOT_VERTEX_ATTRIBUTE,
  SPIRNIR_SLOT_VARYING,
  SPIRNIR_SLOT_PATCH_VARYING,
  SPIRNIR_SLOT_FRAGMENT_DATA,
  SPIRNIR_SLOT_BUILT_IN
} spirnir_slot_kind;

/* A place in the interface between stages. */
typedef struct spirnir_slot {
  spirnir_slot_kind kind;
  uint32_t location;    /* 0 for a built-in. */
  const char *built_in; /* Its name in SPIR-V, or "". It lives for ever. */
} spirnir_slot;

/* Element i of a binding has the index or handle `first + i * stride`. False leaves the binding to
 * instruction selection. */
typedef bool (*spirnir_descriptor_callback)(void *user, uint32_t set, uint32_t binding,
                                            uint32_t *first, uint32_t *stride);
/* The driver location of an input's or output's first slot. UINT32_MAX numbers them in order. */
typedef uint32_t (*spirnir_location_callback)(void *user, bool is_output, const spirnir_slot *slot);
/* Whether an ALU instruction should stay a vector. */
typedef bool (*spirnir_vector_callback)(void *user, const char *op, uint32_t bit_size,
                                        uint32_t components);

SPIRNIR_API spirnir_lowering *spirnir_lowering_create(void);
SPIRNIR_API void spirnir_lowering_destroy(spirnir_lowering *lowering);

/* The base alignment is a power of two. Robust accesses out of bounds read zero and write nothing.
 * Fails for a format that the memory cannot have. Global memory takes only the format, and cannot
 * be robust. */
SPIRNIR_API bool spirnir_lowering_set_memory(spirnir_lowering *lowering, spirnir_memory memory,
                                             spirnir_address_format format, uint32_t base_alignment,
                                             bool robust);
/* Null restores the default. */
SPIRNIR_API void spirnir_lowering_set_descriptors(spirnir_lowering *lowering,
                                                  spirnir_descriptor_callback callback, void *user);
SPIRNIR_API void spirnir_lowering_set_locations(spirnir_lowering *lowering,
                                                spirnir_location_callback callback, void *user);
SPIRNIR_API void spirnir_lowering_set_vectors(spirnir_lowering *lowering,
                                              spirnir_vector_callback callback, void *user);

/* As spirnir_run_passes. The target and the lowering may each be null. */
SPIRNIR_API bool spirnir_run_passes_for(spirnir_shader *shader, const char *pipeline,
                                        const spirnir_target *target,
                                        const spirnir_lowering *lowering,
                                        spirnir_diagnostics **diagnostics);

/* Links the stages of one pipeline, given in any order, before `backend`. See docs/linking.md.
 * After a failure, the shaders are fit only to be destroyed. */
SPIRNIR_API bool spirnir_link(spirnir_shader *const *shaders, size_t count,
                              spirnir_diagnostics **diagnostics);

/* After `backend`: copies as much as fits of what load_constant reads, and returns its whole size.
 */
SPIRNIR_API size_t spirnir_shader_constant_data(const spirnir_shader *shader, void *bytes,
                                                size_t size);

/* Shader info: what a driver needs to set up state around a shader. */

typedef struct spirnir_slot_use {
  spirnir_slot slot;
  uint32_t components; /* A bit for each of its four 32-bit components. */
} spirnir_slot_use;

typedef struct spirnir_descriptor_use {
  uint32_t set, binding;
  uint32_t type;  /* A VkDescriptorType. No shader can tell that a buffer is dynamic. */
  uint32_t count; /* Of array elements; 0 when only the pipeline layout knows. */
  bool read, written, atomic;
} spirnir_descriptor_use;

/* A scalar or vector that transform feedback captures. */
typedef struct spirnir_xfb_output {
  uint32_t buffer, offset, stride, stream;
  spirnir_slot slot;
  uint32_t component; /* The first, in 32-bit units. Of a built-in array, the element. */
  uint32_t bit_size, components;
} spirnir_xfb_output;

typedef struct spirnir_execution_mode {
  const char *name; /* As in SPIR-V. The forms that take IDs are resolved. */
  uint32_t operands[3];
} spirnir_execution_mode;

/* What the shader's instructions use, which may be less than it declares. Only the library makes
 * one, since a later release may add fields at the end. */
typedef struct spirnir_info {
  uint32_t stage; /* A VkShaderStageFlagBits; 0 for an OpenCL kernel. */
  size_t execution_mode_count;
  const spirnir_execution_mode *execution_modes;
  /* Each in order of slot. */
  size_t input_count, output_count, output_read_count;
  const spirnir_slot_use *inputs, *outputs, *outputs_read;
  /* Their names in SPIR-V. */
  size_t system_value_count;
  const char *const *system_values;
  /* In order of set and binding. */
  size_t descriptor_count;
  const spirnir_descriptor_use *descriptors;
  /* In order of buffer and offset. */
  size_t xfb_output_count;
  const spirnir_xfb_output *xfb_outputs;
  /* In bytes. Scratch memory counts once `backend` has laid it out. */
  uint32_t push_constant_offset, push_constant_size, shared_size, scratch_size;
  uint32_t workgroup_size[3];
  uint32_t clip_distances, cull_distances;
  /* Named as in the JSON report, such as "discard" and "sample_shading". */
  size_t feature_count;
  const char *const *features;
} spirnir_info;

/* It does not point into the shader. */
SPIRNIR_API spirnir_info *spirnir_shader_info(const spirnir_shader *shader,
                                              spirnir_diagnostics **diagnostics);
SPIRNIR_API void spirnir_info_destroy(spirnir_info *info);

/* NOLINTEND(readability-identifier-naming) */
#ifdef __cplusplus
} /* extern "C" */

namespace spirnir {
class Shader;
/* The same object, as the other API sees it. */
inline Shader *unwrap(spirnir_shader *shader) { return reinterpret_cast<Shader *>(shader); }
inline const Shader *unwrap(const spirnir_shader *shader) {
  return reinterpret_cast<const Shader *>(shader);
}
inline spirnir_shader *wrap(Shader *shader) { return reinterpret_cast<spirnir_shader *>(shader); }
} /* namespace spirnir */
#endif

#endif
