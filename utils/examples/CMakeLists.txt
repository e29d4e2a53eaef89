# The examples see only what is installed. This folder also builds alone, against an installation.
cmake_minimum_required(VERSION 3.25)

if(NOT TARGET spirnir::spirnir)
  project(spirnir-examples LANGUAGES C CXX)
  find_package(spirnir REQUIRED CONFIG)
  file(GLOB llvm_prefixes /usr/lib/llvm-*)
  list(SORT llvm_prefixes COMPARE NATURAL ORDER DESCENDING)
  find_package(LLVM REQUIRED CONFIG HINTS ${llvm_prefixes})
else()
  set_property(GLOBAL APPEND PROPERTY SPIRNIR_TEST_DEPENDS spirnir-dump spirnir-cpu)
endif()

add_executable(spirnir-dump dump.c)
target_link_libraries(spirnir-dump PRIVATE spirnir::spirnir)

add_executable(spirnir-cpu cpu/Backend.cpp cpu/Main.cpp cpu/Select.cpp cpu/SelectAlu.cpp)
# The back end carries its target as a string.
set(target_file ${CMAKE_CURRENT_SOURCE_DIR}/../targets/tiny.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${target_file})
file(READ ${target_file} target)
file(CONFIGURE OUTPUT TinyTarget.inc CONTENT "R\"json(@target@)json\"" @ONLY)
target_include_directories(spirnir-cpu PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_features(spirnir-cpu PRIVATE cxx_std_20)
target_include_directories(spirnir-cpu SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(spirnir-cpu PRIVATE spirnir::spirnir LLVM)
