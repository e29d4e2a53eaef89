add_library(spirnir_fuzz STATIC Exercise.cpp Mutator.cpp)
target_link_libraries(spirnir_fuzz PUBLIC spirnir_translate spirnir_text spirnir_passes spirnir_emit
                                          spirnir_binary spirnir_report)

add_executable(spirnir-damage Damage.cpp)
target_link_libraries(spirnir-damage PRIVATE spirnir_fuzz spirnir_tool)
set_property(GLOBAL APPEND PROPERTY SPIRNIR_TEST_DEPENDS spirnir-damage)

# Every build compiles the entry points, so that they cannot rot; only libFuzzer gives them a main.
foreach(input IN ITEMS Module Text Binary Target Script)
  string(TOLOWER spirnir-fuzz-${input} name)
  if(SPIRNIR_SANITIZE MATCHES fuzzer)
    add_executable(${name} Fuzz${input}.cpp)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT Fuzz${input}.cpp)
  endif()
  target_link_libraries(${name} PRIVATE spirnir_fuzz)
endforeach()
foreach(input IN ITEMS text target script)
  target_sources(spirnir-fuzz-${input} PRIVATE TextMutator.cpp)
endforeach()
target_link_libraries(spirnir-fuzz-script PRIVATE spirnir_script)
