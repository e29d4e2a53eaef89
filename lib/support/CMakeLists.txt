spirnir_add_library(support HOT)
