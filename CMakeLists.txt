cmake_minimum_required(VERSION 3.25)
project(spirnir
  VERSION 0.1.0
  DESCRIPTION "Translates SPIR-V into a NIR-style SSA IR"
  LANGUAGES C CXX)

option(SPIRNIR_BUILD_TOOLS "Build the command-line tools" ${PROJECT_IS_TOP_LEVEL})
option(SPIRNIR_BUILD_LAYER "Build the Vulkan layer" ${PROJECT_IS_TOP_LEVEL})
option(SPIRNIR_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SPIRNIR_UNITY "Compile each library as one unit: quicker to build and to run" ON)
option(SPIRNIR_FAST_REBUILD "Compile through ccache and link with lld, where installed" OFF)
set(SPIRNIR_SANITIZE "" CACHE STRING "What to pass to -fsanitize=, such as address,undefined")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/utils/cmake)
include(GNUInstallDirs)
include(SpirnirDependencies)
include(SpirnirFlags)
include(SpirnirTargets)

foreach(library support ir spirv translate text passes emit interpret report capi)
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
  # Each other folder of utils/ that has a CMakeLists.txt is built.
  file(GLOB parts CONFIGURE_DEPENDS utils/tools/*/CMakeLists.txt utils/*/CMakeLists.txt)
  list(FILTER parts EXCLUDE REGEX "/(common|layer|package)/CMakeLists.txt")
  foreach(part IN LISTS parts)
    cmake_path(GET part PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endif()

if(SPIRNIR_BUILD_TESTS)
  add_subdirectory(test)
endif()
