find_package(Vulkan REQUIRED)

spirnir_add_tool(spirnir-run USES tool translate text passes emit script)
target_include_directories(spirnir-run PRIVATE .)
target_link_libraries(spirnir-run PRIVATE Vulkan::Vulkan)
