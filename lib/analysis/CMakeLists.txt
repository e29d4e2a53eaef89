spirnir_add_library(analysis HOT USES ir)
