spirnir_add_library(simplify HOT USES edit target)

# Of the rules for an op, the earliest that matches is applied.
set(table Integer Bits Division Logic Compare Float Convert
          DefineInteger DefinePairs DefineFloat DefineTranscendental DefineConvert DefineOpenCl)
list(TRANSFORM table REPLACE ".+" ${CMAKE_CURRENT_SOURCE_DIR}/table/\\0.rules)

set(scripts ${PROJECT_SOURCE_DIR}/utils/rules)
set(ops ${PROJECT_SOURCE_DIR}/include/spirnir/AluOps.def)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(outputs ${generated}/simplify/RuleTables.inc ${generated}/simplify/RuleClaims.inc)
add_custom_command(OUTPUT ${outputs}
  COMMAND Python3::Interpreter -B ${scripts}/compile_rules.py ${ops} ${generated}/simplify ${table}
  DEPENDS ${scripts}/compile_rules.py ${scripts}/check.py ${scripts}/decide.py ${scripts}/syntax.py
          ${ops} ${table}
  COMMENT "Compiling the rule table"
  VERBATIM)
target_sources(spirnir_simplify PRIVATE ${outputs})
target_include_directories(spirnir_simplify PUBLIC ${generated})
