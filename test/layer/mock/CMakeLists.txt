find_package(Vulkan REQUIRED)

spirnir_add_tool(spirnir-layer-mock USES tool)
target_include_directories(spirnir-layer-mock PRIVATE ${PROJECT_SOURCE_DIR}/utils)
target_compile_definitions(spirnir-layer-mock PRIVATE LAYER="$<TARGET_FILE:spirnir_layer>")
target_link_libraries(spirnir-layer-mock PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
add_dependencies(spirnir-layer-mock spirnir_layer)
