# A folder is a target: it is made of every .cpp file in and below the folder.

# Gives `target` the folder's sources, and links it to the libraries named in the other arguments.
function(spirnir_populate target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  target_sources(${target} PRIVATE ${sources})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/include
                                              ${PROJECT_SOURCE_DIR}/lib)
  list(TRANSFORM ARGN PREPEND spirnir_ OUTPUT_VARIABLE uses)
  target_link_libraries(${target} PUBLIC ${uses} spirnir_llvm)
endfunction()

# spirnir_add_library(ir USES support) makes the static library spirnir_ir. Those marked HOT are
# optimized as one in the shared library. Their archives are plain, so that programs link at once.
function(spirnir_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg HOT "" USES)
  add_library(spirnir_${name} STATIC)
  spirnir_populate(spirnir_${name} ${arg_USES})
  if(arg_HOT AND spirnir_lto_flags)
    target_compile_options(spirnir_${name} PRIVATE ${spirnir_lto_flags} -ffat-lto-objects)
    add_custom_command(TARGET spirnir_${name} POST_BUILD
      COMMAND ${spirnir_strip_lto} $<TARGET_FILE:spirnir_${name}> VERBATIM)
  endif()
endfunction()

# spirnir_add_tool(spirnir-opt USES tool text) makes bin/spirnir-opt, which the tests can run.
# One in utils/tools is installed.
function(spirnir_add_tool name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  add_executable(${name})
  spirnir_populate(${name} ${arg_USES})
  set_property(GLOBAL APPEND PROPERTY SPIRNIR_TEST_DEPENDS ${name})
  if(CMAKE_CURRENT_SOURCE_DIR STREQUAL ${PROJECT_SOURCE_DIR}/utils/tools/${name})
    install(TARGETS ${name})
  endif()
endfunction()

# Makes a shared object export only what the version script lists. LLVM's symbols would otherwise
# be exported whatever our visibility, and a driver's own LLVM would bind to them.
function(spirnir_export_only target script)
  cmake_path(ABSOLUTE_PATH script)
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${script} LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
endfunction()
