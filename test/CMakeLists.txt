set(SPIRNIR_NEW_SPIRV_TOOLS "" CACHE PATH
  "A prefix with current SPIRV-Tools and SPIRV-Headers, for the tests that need them")

find_program(SPIRNIR_LIT NAMES lit.py lit llvm-lit REQUIRED
  HINTS ${LLVM_INSTALL_PREFIX}/build/utils/lit ${LLVM_TOOLS_BINARY_DIR})
file(REAL_PATH ${SPIRNIR_LIT} lit_script)
cmake_path(GET lit_script PARENT_PATH lit_folder)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(spirnir-lit.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/spirnir-lit @ONLY)

add_subdirectory(unit EXCLUDE_FROM_ALL)
if(SPIRNIR_BUILD_LAYER)
  add_subdirectory(layer/client EXCLUDE_FROM_ALL)
  add_subdirectory(layer/mock EXCLUDE_FROM_ALL)
endif()

get_property(tested GLOBAL PROPERTY SPIRNIR_TEST_DEPENDS)
set(run_suite ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/spirnir-lit -sv ${CMAKE_CURRENT_SOURCE_DIR})
add_custom_target(check COMMAND ${run_suite} USES_TERMINAL COMMENT "Running the tests")
add_custom_target(check-depends)
add_dependencies(check-depends ${tested})
add_dependencies(check check-depends)
