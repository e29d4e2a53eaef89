/* Counts the instructions of the module that is its standard input. */

#include <spirnir/spirnir.h>

#include <stdio.h>

int main(void) {
  static char module[1 << 16];
  size_t size = fread(module, 1, sizeof module, stdin);
  if (spirnir_translate(module, size / 2, NULL, NULL))
    return 1;
  spirnir_shader *shader = spirnir_translate(module, size, NULL, NULL);
  if (!shader || !spirnir_run_passes(shader, "driver", NULL))
    return 1;
  printf("%zu instructions\n", spirnir_shader_instruction_count(shader));
  spirnir_shader_destroy(shader);
  return 0;
}
