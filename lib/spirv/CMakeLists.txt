spirnir_add_library(spirv HOT)

set(scripts ${PROJECT_SOURCE_DIR}/utils/grammar)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(tables ${generated}/spirv/GrammarEnums.inc ${generated}/spirv/GrammarTables.inc)
add_custom_command(OUTPUT ${tables}
  COMMAND Python3::Interpreter -B ${scripts}/generate.py ${SPIRNIR_GRAMMAR_DIR}
          ${CMAKE_CURRENT_SOURCE_DIR}/Supplement.txt ${generated}/spirv
  DEPENDS ${scripts}/generate.py ${scripts}/grammar.py Supplement.txt
          ${SPIRNIR_GRAMMAR_DIR}/spirv.core.grammar.json
  COMMENT "Generating the SPIR-V tables"
  VERBATIM)
target_sources(spirnir_spirv PRIVATE ${tables})
target_include_directories(spirnir_spirv PUBLIC ${generated})
