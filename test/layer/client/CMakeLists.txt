find_package(Vulkan REQUIRED)

spirnir_add_tool(spirnir-layer-client USES tool)
target_link_libraries(spirnir-layer-client PRIVATE Vulkan::Vulkan)
