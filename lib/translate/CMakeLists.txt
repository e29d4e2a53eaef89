spirnir_add_library(translate USES ir spirv)
