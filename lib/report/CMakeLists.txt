spirnir_add_library(report USES text passes)
