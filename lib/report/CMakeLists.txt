spirnir_add_library(report USES text passes)

# The pages must stand alone, so their parts become string literals: page/X is included as page/X.inc.
file(GLOB assets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} page/*)
foreach(asset IN LISTS assets)
  file(READ ${asset} contents)
  file(CONFIGURE OUTPUT generated/${asset}.inc CONTENT "R\"asset(@contents@)asset\"\n" @ONLY)
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
target_include_directories(spirnir_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
