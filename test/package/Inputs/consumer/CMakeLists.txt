cmake_minimum_required(VERSION 3.25)
project(consumer C CXX)

if(SPIRNIR_URL)
  include(FetchContent)
  FetchContent_Declare(spirnir GIT_REPOSITORY ${SPIRNIR_URL} GIT_TAG ${SPIRNIR_COMMIT})
  FetchContent_MakeAvailable(spirnir)
else()
  find_package(spirnir 0.1 REQUIRED)
endif()

add_executable(count Count.c)
target_link_libraries(count spirnir::static)

add_executable(threads Threads.cpp)
target_link_libraries(threads spirnir::spirnir)
