spirnir_add_library(verify HOT USES analysis)
