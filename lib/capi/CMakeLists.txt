spirnir_add_library(capi HOT USES translate text binary passes emit report)
target_compile_definitions(spirnir_capi PRIVATE SPIRNIR_VERSION="${PROJECT_VERSION}")
