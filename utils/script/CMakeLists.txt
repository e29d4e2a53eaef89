find_package(PNG REQUIRED)

spirnir_add_library(script USES graphics)
target_include_directories(spirnir_script PUBLIC ..)
target_link_libraries(spirnir_script PRIVATE PNG::PNG)
