spirnir_add_library(translate USES spirv verify edit)
