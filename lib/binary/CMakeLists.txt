spirnir_add_library(binary USES verify)
