spirnir_add_library(interpret USES analysis)
