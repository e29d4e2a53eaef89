spirnir_add_library(translate HOT USES spirv verify edit)
