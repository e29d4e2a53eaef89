/* Prints the IR of a SPIR-V module after the `driver` pipeline: spirnir-dump shader.spv */
#include <spirnir/spirnir.h>
#include <stdio.h>

static void report(spirnir_diagnostics *list) {
  for (size_t i = 0; i < spirnir_diagnostics_count(list); ++i)
    fprintf(stderr, "%s\n", spirnir_diagnostics_get(list, i)->message);
  spirnir_diagnostics_destroy(list);
}

int main(int argc, char **argv) {
  static char module[1 << 24];
  FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  size_t size = file ? fread(module, 1, sizeof module, file) : 0;
  if (!file || !feof(file) || fclose(file) != 0)
    return fputs("usage: spirnir-dump FILE, a readable SPIR-V module of under 16 MiB\n", stderr), 2;

  spirnir_diagnostics *reading = NULL, *optimizing = NULL;
  spirnir_shader *shader = spirnir_translate(module, size, NULL, &reading);
  bool ready = shader && spirnir_run_passes(shader, "driver", &optimizing);
  spirnir_buffer *text = ready ? spirnir_shader_print(shader) : NULL;
  if (text)
    fwrite(spirnir_buffer_data(text), 1, spirnir_buffer_size(text), stdout);
  report(reading);
  report(optimizing);
  spirnir_buffer_destroy(text);
  spirnir_shader_destroy(shader);
  return text ? 0 : 1;
}
