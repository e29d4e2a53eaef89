# Finds what the library needs. The tools, the layer and the tests find the rest themselves.

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_package(SPIRV-Headers REQUIRED CONFIG)
get_target_property(spirv_includes SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
find_path(SPIRNIR_GRAMMAR_DIR spirv.core.grammar.json REQUIRED NO_DEFAULT_PATH
  PATHS ${spirv_includes} PATH_SUFFIXES spirv/unified1)

# Debian keeps each LLVM under its own prefix, and the default one may be too old.
file(GLOB llvm_prefixes /usr/lib/llvm-*)
list(SORT llvm_prefixes COMPARE NATURAL ORDER DESCENDING)
# LLVM's package accepts only its own minor version, so the version is compared here.
find_package(LLVM REQUIRED CONFIG HINTS ${llvm_prefixes})
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "spirnir needs LLVM 19 or newer, but ${LLVM_DIR} has "
                      "${LLVM_PACKAGE_VERSION}. Set LLVM_DIR to a newer one.")
endif()

# ADT and Support, linked statically.
add_library(spirnir_llvm INTERFACE)
target_include_directories(spirnir_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(spirnir_llvm INTERFACE LLVMSupport)
