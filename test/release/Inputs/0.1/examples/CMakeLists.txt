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
target_compile_features(spirnir-cpu PRIVATE cxx_std_20)
target_include_directories(spirnir-cpu SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(spirnir-cpu PRIVATE spirnir::spirnir LLVM)
