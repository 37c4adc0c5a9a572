cmake_minimum_required(VERSION 3.16)
project(Hone VERSION 0.1.0 LANGUAGES C DESCRIPTION "An auto-tuned BLAS for OpenCL devices")

option(HONE_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_XOPEN_SOURCE=700 CL_TARGET_OPENCL_VERSION=120)
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                      $<$<BOOL:${HONE_WERROR}>:-Werror>)
endif()

find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(src)

find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(CMOCKA_INCLUDE_DIR AND CMOCKA_LIBRARY AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(can_test ON)
endif()
option(HONE_BUILD_TESTS "Build the tests, which need cmocka" ${can_test})
if(HONE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
