spirnir_add_library(verify USES analysis)
