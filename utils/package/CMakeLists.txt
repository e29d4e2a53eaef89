# The libraries that users link, made of the objects of lib/, and how they are installed.

set(objects support ir analysis verify edit target simplify spirv translate text binary passes emit report capi)
list(TRANSFORM objects REPLACE ".+" "$<TARGET_OBJECTS:spirnir_\\0>")

# spirnir::spirnir
add_library(spirnir_shared SHARED ${objects})
target_link_libraries(spirnir_shared PRIVATE spirnir_llvm)
target_link_options(spirnir_shared PRIVATE ${spirnir_lto_flags})
spirnir_export_only(spirnir_shared Exports.map)
# Until 1.0, a minor version may change the C++ interface.
set_target_properties(spirnir_shared PROPERTIES EXPORT_NAME spirnir VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# spirnir::static. Its one object takes in what it needs of LLVM and makes those symbols local, so
# a driver needs no LLVM to link it, and may link another version.
add_custom_command(OUTPUT spirnir.o
  COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o linked.o ${objects}
          $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle>
  COMMAND ${spirnir_strip_lto} linked.o
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJCOPY=${CMAKE_OBJCOPY} -DIN=linked.o -DOUT=spirnir.o
          -P ${CMAKE_CURRENT_SOURCE_DIR}/Localize.cmake
  DEPENDS ${objects} spirnir_capi Localize.cmake
  BYPRODUCTS linked.o spirnir.o.weak
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(spirnir_static STATIC spirnir.o)
target_link_libraries(spirnir_static INTERFACE stdc++ m)
set_target_properties(spirnir_static PROPERTIES EXPORT_NAME static)

foreach(library spirnir_shared spirnir_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME spirnir LINKER_LANGUAGE CXX)
  target_compile_features(${library} INTERFACE cxx_std_20)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  set_property(GLOBAL APPEND PROPERTY SPIRNIR_TEST_DEPENDS ${library})
endforeach()
add_library(spirnir::spirnir ALIAS spirnir_shared)
add_library(spirnir::static ALIAS spirnir_static)

install(TARGETS spirnir_shared spirnir_static EXPORT spirnir
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)
# The manual keeps its layout, so that its links hold.
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/utils/targets DESTINATION ${CMAKE_INSTALL_DATADIR}/spirnir)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/spirnir)
write_basic_package_version_file(spirnirConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT spirnir NAMESPACE spirnir:: FILE spirnirConfig.cmake DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/spirnirConfigVersion.cmake DESTINATION ${package_folder})

# Relative to the .pc file, because `cmake --install --prefix` may choose another prefix.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
  BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR} OUTPUT_VARIABLE include_from_lib)
configure_file(spirnir.pc.in spirnir.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/spirnir.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The spirnir developers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
