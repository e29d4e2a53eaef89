spirnir_add_library(analysis USES ir)
