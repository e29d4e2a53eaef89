spirnir_add_library(ir USES support)
