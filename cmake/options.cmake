# What gets built. Inside another project that is the library alone, unless more is asked for.
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_project)

set(can_build_cli ${is_top_project})
if(MSVC) # whose C library lacks getopt_long
  set(can_build_cli OFF)
endif()
option(HONE_BUILD_CLI "Build the hone program, which needs Jansson" ${can_build_cli})
option(HONE_BUILD_DROP_INS "Build the stand-ins for CLBlast and for BLAS" ${is_top_project})
option(HONE_BUILD_EXAMPLES "Build the examples" ${is_top_project})
option(HONE_INSTALL "Make rules to install what is built" ${is_top_project})
option(HONE_WERROR "Treat compiler warnings as errors" OFF)

set(can_test OFF)
if(is_top_project OR HONE_BUILD_TESTS)
  find_path(CMOCKA_INCLUDE_DIR cmocka.h)
  find_library(CMOCKA_LIBRARY cmocka)
  find_path(CBLAS_INCLUDE_DIR cblas.h PATH_SUFFIXES openblas)
  find_library(CBLAS_LIBRARY NAMES openblas cblas blas)
  if(CMOCKA_INCLUDE_DIR AND CMOCKA_LIBRARY AND CBLAS_INCLUDE_DIR AND CBLAS_LIBRARY
     AND HONE_BUILD_CLI AND HONE_BUILD_DROP_INS AND HONE_BUILD_EXAMPLES AND HONE_INSTALL
     AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
    set(can_test ON)
  endif()
endif()
option(HONE_BUILD_TESTS "Build the tests, which need cmocka and a host BLAS" ${can_test})
if(HONE_BUILD_TESTS AND NOT can_test)
  message(FATAL_ERROR "The tests need Linux, cmocka, a host BLAS with cblas.h, HONE_INSTALL and "
                      "the other HONE_BUILD options. To leave them out, pass -DHONE_BUILD_TESTS=OFF.")
endif()

if(is_top_project)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

# The build folder is laid out as an installed tree is, unless the caller has a layout of its own.
set(library_folder "${PROJECT_BINARY_DIR}/lib")
set(program_folder "${PROJECT_BINARY_DIR}/bin")
if(CMAKE_LIBRARY_OUTPUT_DIRECTORY)
  set(library_folder "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
endif()
if(CMAKE_RUNTIME_OUTPUT_DIRECTORY)
  set(program_folder "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
elseif(WIN32)
  # Windows has no run paths: a program finds hone.dll beside itself.
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${program_folder}")
endif()
