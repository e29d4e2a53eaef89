spirnir_add_library(passes USES ir)
