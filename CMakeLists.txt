cmake_minimum_required(VERSION 3.25)
project(spirnir
  VERSION 0.1.0
  DESCRIPTION "Translates SPIR-V into a NIR-style SSA IR"
  LANGUAGES C CXX)

option(SPIRNIR_BUILD_TOOLS "Build the command-line tools" ${PROJECT_IS_TOP_LEVEL})
option(SPIRNIR_BUILD_LAYER "Build the Vulkan layer" ${PROJECT_IS_TOP_LEVEL})
option(SPIRNIR_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SPIRNIR_UNITY "Compile each library as one unit: quicker to build and to run" ON)
option(SPIRNIR_LTO "With GCC, optimize a release of the shared library at link time" ON)
option(SPIRNIR_FAST_REBUILD "Compile through ccache and link with lld, where installed" OFF)
set(SPIRNIR_PROFILE "" CACHE STRING "generate or use: the two steps of a profile-guided build")
set(SPIRNIR_SANITIZE "" CACHE STRING "What to pass to -fsanitize=, such as address,undefined")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/utils/cmake)
include(GNUInstallDirs)
include(SpirnirDependencies)
include(SpirnirFlags)
include(SpirnirTargets)

foreach(library support ir analysis verify edit target simplify spirv translate text binary passes emit interpret graphics report capi)
  add_subdirectory(lib/${library})
endforeach()
add_subdirectory(utils/package)

if(SPIRNIR_BUILD_TOOLS OR SPIRNIR_BUILD_LAYER)
  add_subdirectory(utils/tools/common)
endif()
if(SPIRNIR_BUILD_LAYER)
  add_subdirectory(utils/layer)
endif()

if(SPIRNIR_BUILD_TOOLS)
  add_subdirectory(utils/conformance)
  add_subdirectory(utils/script)
  foreach(tool spirnir spirnir-opt spirnir-run spirnir-stress)
    add_subdirectory(utils/tools/${tool})
  endforeach()
endif()

if(SPIRNIR_BUILD_TESTS)
  if(NOT SPIRNIR_BUILD_TOOLS)
    message(FATAL_ERROR "SPIRNIR_BUILD_TESTS needs SPIRNIR_BUILD_TOOLS")
  endif()
  # The tests depend on these; someone who only wants the tools does not wait for them.
  add_subdirectory(utils/examples EXCLUDE_FROM_ALL)
  add_subdirectory(utils/bench EXCLUDE_FROM_ALL)
  add_subdirectory(utils/compare EXCLUDE_FROM_ALL)
  add_subdirectory(utils/fuzz EXCLUDE_FROM_ALL)
  add_subdirectory(test)
endif()
