if(SPIRNIR_SANITIZE)
  return()
endif()
find_package(benchmark REQUIRED CONFIG)

spirnir_add_tool(spirnir-bench USES translate text binary passes emit)
set(generator ${PROJECT_SOURCE_DIR}/utils/tools/spirnir-stress)
file(GLOB_RECURSE generator_sources ${generator}/*.cpp)
list(FILTER generator_sources EXCLUDE REGEX "/(Main|Trial)\\.cpp$")
target_sources(spirnir-bench PRIVATE ${generator_sources})
target_include_directories(spirnir-bench PRIVATE ${generator})
target_link_libraries(spirnir-bench PRIVATE benchmark::benchmark)
# Allocations.cpp counts what the library asks of malloc.
target_link_options(spirnir-bench PRIVATE LINKER:--wrap=malloc)
