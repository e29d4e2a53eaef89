spirnir_add_library(passes USES verify simplify)
