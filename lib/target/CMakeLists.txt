spirnir_add_library(target USES ir)
