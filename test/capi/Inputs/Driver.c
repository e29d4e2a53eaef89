/* What a driver does with a vertex and a fragment shader: cache, link, lower, and read the info. */

#include <spirnir/spirnir.h>

#include <assert.h>
#include <stdio.h>
#include <string.h>

static char file[1 << 16];

static size_t read_file(const char *path) {
  FILE *in = fopen(path, "rb");
  size_t size = fread(file, 1, sizeof file, in);
  fclose(in);
  return size;
}

static void print_error(spirnir_diagnostics *list) {
  printf("error: %s\n", spirnir_diagnostics_get(list, 0)->message);
  spirnir_diagnostics_destroy(list);
}

static spirnir_shader *through_cache(const char *path) {
  spirnir_shader *shader = spirnir_translate(file, read_file(path), NULL, NULL);
  spirnir_buffer *stored = spirnir_shader_serialize(shader, SPIRNIR_SERIALIZE_STRIP, NULL);
  const void *bytes = spirnir_buffer_data(stored);
  assert(!spirnir_shader_serialize(shader, 2, NULL));
  assert(!spirnir_deserialize(bytes, spirnir_buffer_size(stored) - 1, NULL, NULL));
  spirnir_shader *loaded = spirnir_deserialize(bytes, spirnir_buffer_size(stored), NULL, NULL);
  spirnir_shader *copy = spirnir_shader_clone(loaded, NULL);

  uint8_t before[16], after[16];
  assert(spirnir_shader_hash(shader, before, NULL) && spirnir_shader_hash(copy, after, NULL));
  assert(!memcmp(before, after, sizeof before));
  spirnir_buffer_destroy(stored);
  spirnir_shader_destroy(loaded);
  spirnir_shader_destroy(shader);
  return copy;
}

static spirnir_target *make_target(void) {
  spirnir_diagnostics *list;
  assert(!spirnir_target_parse("{\"colour\": 1}", 13, &list));
  print_error(list);
  spirnir_target *target = spirnir_target_create();
  assert(!spirnir_target_add_op(target, "fsquirt", 32, &list));
  print_error(list);
  assert(!spirnir_target_set_option(target, "no.such_key", 1, &list));
  print_error(list);

  const char *ops[] = {"fadd", "fmul", "fneg", "iadd", "imul", "ishl"};
  for (size_t i = 0; i < sizeof ops / sizeof *ops; ++i)
    assert(spirnir_target_add_op(target, ops[i], 32, NULL));
  assert(spirnir_target_has_op(target, "fadd", 32) && !spirnir_target_has_op(target, "fsub", 32));
  return target;
}

static bool place_descriptor(void *user, uint32_t set, uint32_t binding, uint32_t *first,
                             uint32_t *stride) {
  *first = *(const uint32_t *)user * set + binding;
  *stride = 16;
  return true;
}

static uint32_t place_slot(void *user, bool is_output, const spirnir_slot *slot) {
  (void)user;
  return slot->kind == SPIRNIR_SLOT_BUILT_IN ? 0 : slot->location + (is_output ? 20 : 10);
}

static bool keep_products(void *user, const char *op, uint32_t bit_size, uint32_t components) {
  (void)user;
  return !strcmp(op, "fmul") && bit_size * components == 64;
}

static void print_info(const spirnir_shader *shader) {
  spirnir_info *info = spirnir_shader_info(shader, NULL);
  printf("stage 0x%x\n", info->stage);
  for (size_t i = 0; i < info->execution_mode_count; ++i)
    printf("mode %s\n", info->execution_modes[i].name);
  for (size_t i = 0; i < info->output_count; ++i)
    printf("output %u '%s' 0x%x\n", info->outputs[i].slot.location, info->outputs[i].slot.built_in,
           info->outputs[i].components);
  for (size_t i = 0; i < info->system_value_count; ++i)
    printf("system value %s\n", info->system_values[i]);
  for (size_t i = 0; i < info->descriptor_count; ++i)
    printf("descriptor %u %u type %u count %u read %d written %d\n", info->descriptors[i].set,
           info->descriptors[i].binding, info->descriptors[i].type, info->descriptors[i].count,
           info->descriptors[i].read, info->descriptors[i].written);
  for (size_t i = 0; i < info->feature_count; ++i)
    printf("feature %s\n", info->features[i]);
  spirnir_info_destroy(info);
}

int main(void) {
  spirnir_shader *stages[] = {through_cache("frag.spv"), through_cache("vert.spv")};
  assert(spirnir_link(stages, 2, NULL));
  print_info(stages[1]);
  print_info(stages[0]);

  spirnir_target *target = make_target();
  spirnir_lowering *lowering = spirnir_lowering_create();
  uint32_t set_size = 0x100;
  spirnir_lowering_set_descriptors(lowering, place_descriptor, &set_size);
  spirnir_lowering_set_locations(lowering, place_slot, NULL);
  spirnir_lowering_set_vectors(lowering, keep_products, NULL);
  assert(
      !spirnir_lowering_set_memory(lowering, SPIRNIR_MEMORY_UBO, SPIRNIR_ADDRESS_OFFSET_32, 4, 0));
  assert(!spirnir_lowering_set_memory(lowering, SPIRNIR_MEMORY_UBO, SPIRNIR_ADDRESS_DEREF, 3, 0));
  assert(spirnir_lowering_set_memory(lowering, SPIRNIR_MEMORY_UBO, SPIRNIR_ADDRESS_INDEX_OFFSET, 64,
                                     0));

  for (int i = 0; i < 2; ++i) {
    assert(spirnir_run_passes_for(stages[i], "performance,backend", target, lowering, NULL));
    spirnir_buffer *text = spirnir_shader_print(stages[i]);
    puts(spirnir_buffer_data(text));
    float table[3] = {0};
    size_t size = spirnir_shader_constant_data(stages[i], table, sizeof table);
    printf("%zu constant bytes: %g %g %g\n", size, table[0], table[1], table[2]);
    spirnir_buffer_destroy(text);
    spirnir_shader_destroy(stages[i]);
  }
  spirnir_lowering_destroy(lowering);
  spirnir_target_destroy(target);
  return 0;
}
