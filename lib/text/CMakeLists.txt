spirnir_add_library(text USES verify)
