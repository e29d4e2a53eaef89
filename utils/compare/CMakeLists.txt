if(SPIRNIR_SANITIZE)
  return()
endif()

# It uses the shared library through the C API, as a driver does.
add_executable(spirnir-race Main.cpp Mesa.cpp)
target_link_libraries(spirnir-race PRIVATE spirnir::spirnir ${CMAKE_DL_LIBS})
set_property(GLOBAL APPEND PROPERTY SPIRNIR_TEST_DEPENDS spirnir-race)
