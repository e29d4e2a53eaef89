spirnir_add_library(graphics USES interpret)
