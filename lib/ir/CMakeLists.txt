spirnir_add_library(ir HOT USES support)
