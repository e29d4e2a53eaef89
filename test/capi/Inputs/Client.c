/* Uses each function of the C API, as C99, on the module that is its standard input. */

#include <spirnir/spirnir.h>

#include <assert.h>
#include <stdio.h>
#include <string.h>

enum { vertex_stage = 0x1, fragment_stage = 0x10, matrix_capability = 0 };

/* The module starts at an odd address. */
static uint32_t storage[4096];
static char *const module = (char *)storage + 1;
static size_t size;

static const char *text_of(const spirnir_buffer *buffer) { return spirnir_buffer_data(buffer); }

static void expect_refusal(const spirnir_options *options, const char *word) {
  spirnir_diagnostics *list;
  assert(!spirnir_translate(module, size, options, NULL));
  assert(!spirnir_translate(module, size, options, &list));
  size_t count = spirnir_diagnostics_count(list);
  const spirnir_diagnostic *last = spirnir_diagnostics_get(list, count - 1);
  assert(last->severity == SPIRNIR_SEVERITY_ERROR && strstr(last->message, word));
  assert(!spirnir_diagnostics_get(list, count));
  printf("refused: %s at %zu: %s\n", last->opcode, last->offset, last->message);
  spirnir_diagnostics_destroy(list);
}

static void test_setters(spirnir_options *options) {
  assert(!spirnir_options_set_stage(options, vertex_stage | fragment_stage));
  assert(!spirnir_options_set_stage(options, 1U << 30));
  assert(!spirnir_options_set_limit(options, "no-such-limit", 1));

  spirnir_specialization_entry entry = {7, 2, 4};
  const unsigned char data[] = {0xff, 0xff, 0x78, 0x56, 0x34, 0x12};
  spirnir_specialization_info info = {1, &entry, sizeof data, data};
  assert(spirnir_options_set_specialization(options, &info));
  info.data_size = 5;
  assert(!spirnir_options_set_specialization(options, &info));

  assert(spirnir_options_set_entry_point(options, "main"));
  assert(spirnir_options_set_stage(options, fragment_stage));
  spirnir_options_set_subgroup_size(options, 0x20);
  spirnir_options_set_view_index_is_input(options, true);
  spirnir_options_set_descriptor_sizes(options, 16, 32, 16);
  spirnir_options_set_strict(options, true);
}

static void test_refusals(spirnir_options *options) {
  expect_refusal(NULL, "entry point");

  const uint32_t matrix_only = matrix_capability;
  assert(spirnir_options_set_capabilities(options, &matrix_only, 1));
  expect_refusal(options, "Shader");
  assert(spirnir_options_set_capabilities(options, NULL, 0));

  spirnir_options_set_max_locations(options, 8, 2);
  expect_refusal(options, "colour");
  spirnir_options_set_max_locations(options, 8, 3);

  assert(spirnir_options_set_limit(options, "module-bytes", size - 1));
  expect_refusal(options, "module-bytes");
  assert(spirnir_options_set_limit(options, "module-bytes", 1 << 20));
}

static void test_text(const spirnir_shader *shader) {
  spirnir_buffer *text = spirnir_shader_print(shader);
  assert(strlen(text_of(text)) == spirnir_buffer_size(text));
  spirnir_shader *parsed = spirnir_parse(text_of(text), spirnir_buffer_size(text), NULL, NULL);
  assert(spirnir_shader_instruction_count(parsed) == spirnir_shader_instruction_count(shader));

  spirnir_options *vertex = spirnir_options_create();
  spirnir_options_set_stage(vertex, vertex_stage);
  assert(!spirnir_parse(text_of(text), spirnir_buffer_size(text), vertex, NULL));
  spirnir_diagnostics *list;
  assert(!spirnir_parse("\nnonsense", 9, NULL, &list));
  assert(spirnir_diagnostics_get(list, 0)->line == 2);

  spirnir_buffer *json = spirnir_shader_to_json(parsed);
  printf("%s%s", text_of(text), text_of(json));
  spirnir_diagnostics_destroy(list);
  spirnir_options_destroy(vertex);
  spirnir_buffer_destroy(json);
  spirnir_buffer_destroy(text);
  spirnir_shader_destroy(parsed);
}

static void test_spirv(const spirnir_shader *shader) {
  spirnir_buffer *words = spirnir_shader_to_spirv(shader, NULL);
  assert(*(const uint32_t *)spirnir_buffer_data(words) == 0x07230203);
  spirnir_shader *again =
      spirnir_translate(spirnir_buffer_data(words), spirnir_buffer_size(words), NULL, NULL);
  assert(again && spirnir_shader_verify(again, NULL));
  assert(!spirnir_run_passes(again, "no_such_pass", NULL));
  spirnir_shader_destroy(again);
  spirnir_buffer_destroy(words);
}

int main(void) {
  size = fread(module, 1, sizeof storage - 1, stdin);
  printf("version %s\n", spirnir_version());
  spirnir_options *options = spirnir_options_create();
  test_setters(options);
  test_refusals(options);

  spirnir_diagnostics *list = (spirnir_diagnostics *)storage;
  spirnir_shader *shader = spirnir_translate(module, size, options, &list);
  assert(shader && !list && spirnir_diagnostics_count(list) == 0);
  /* The shader needs neither of these any more. */
  memset(storage, 0, sizeof storage);
  spirnir_options_destroy(options);

  assert(spirnir_run_passes(shader, "driver", NULL));
  test_text(shader);
  test_spirv(shader);
  spirnir_shader_destroy(shader);
  spirnir_shader_destroy(NULL);
  return 0;
}
