find_package(SPIRV-Tools REQUIRED CONFIG)

spirnir_add_tool(spirnir USES tool translate spirv)
target_link_libraries(spirnir PRIVATE SPIRV-Tools-static)
