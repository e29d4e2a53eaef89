spirnir_add_library(edit HOT USES analysis)
