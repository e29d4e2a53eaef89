spirnir_add_library(passes HOT USES verify simplify)
