spirnir_add_library(edit USES analysis)
