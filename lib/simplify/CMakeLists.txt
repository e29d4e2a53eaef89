spirnir_add_library(simplify USES edit target)
