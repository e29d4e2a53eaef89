spirnir_add_library(emit USES ir spirv passes)
