find_package(SPIRV-Tools REQUIRED CONFIG)

spirnir_add_library(tool USES passes text binary report emit spirv)
target_include_directories(spirnir_tool PUBLIC .)
target_compile_definitions(spirnir_tool PRIVATE SPIRNIR_VERSION="${PROJECT_VERSION}")
target_link_libraries(spirnir_tool PRIVATE SPIRV-Tools-static)
