find_package(GTest REQUIRED CONFIG)

file(GLOB libraries RELATIVE ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/lib/*/CMakeLists.txt)
list(TRANSFORM libraries REPLACE "/.*" "")
spirnir_add_tool(spirnir-unit USES ${libraries})
target_link_libraries(spirnir-unit PRIVATE GTest::gtest)
target_compile_definitions(spirnir-unit PRIVATE SPIRNIR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
