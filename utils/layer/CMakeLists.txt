find_package(Vulkan REQUIRED)

add_library(spirnir_layer MODULE)
spirnir_populate(spirnir_layer capi tool)
target_link_libraries(spirnir_layer PRIVATE Vulkan::Headers)
spirnir_export_only(spirnir_layer Exports.map)
# The layer's tables outlive an instance, so the loader must not unload it with one.
target_link_options(spirnir_layer PRIVATE LINKER:-z,nodelete)
set_target_properties(spirnir_layer PROPERTIES OUTPUT_NAME VkLayer_spirnir_roundtrip)
set_property(GLOBAL APPEND PROPERTY SPIRNIR_TEST_DEPENDS spirnir_layer)

# Each manifest names the library relative to itself, so a build or a prefix can move.
set(manifest VkLayer_spirnir_roundtrip.json)
set(layers vulkan/explicit_layer.d)
set(library_folder ../../../lib)
configure_file(Manifest.json.in ${PROJECT_BINARY_DIR}/share/${layers}/${manifest} @ONLY)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR
  BASE_DIRECTORY ${CMAKE_INSTALL_FULL_DATADIR}/${layers} OUTPUT_VARIABLE library_folder)
configure_file(Manifest.json.in ${manifest} @ONLY)

install(TARGETS spirnir_layer LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${manifest}
  DESTINATION ${CMAKE_INSTALL_DATADIR}/${layers})
