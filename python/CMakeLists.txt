# What pip builds, through ../pyproject.toml: the extension honeblas._core and the hone command.
cmake_minimum_required(VERSION 3.18...3.30)
project(HoneBlas LANGUAGES C)

if(NOT SKBUILD)
  message(FATAL_ERROR "Build this folder with pip: `pip install .` in the folder above it.")
endif()

find_package(Python COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(NOT Python_FOUND)
  message(FATAL_ERROR "honeblas needs Python's headers (python3-dev on Debian and Ubuntu).")
endif()

set(HONE_BUILD_CLI ON CACHE BOOL "" FORCE)
set(HONE_STATIC_JANSSON ON CACHE BOOL "")
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(HONE_BUILD_DROP_INS ON CACHE BOOL "" FORCE) # for `hone run`
endif()
add_subdirectory(.. hone EXCLUDE_FROM_ALL)

if(SKBUILD_SABI_VERSION)
  set(stable_abi USE_SABI ${SKBUILD_SABI_VERSION})
endif()
file(GLOB sources CONFIGURE_DEPENDS "core/*.c")
python_add_library(_core MODULE WITH_SOABI ${stable_abi} ${sources})
set_target_properties(_core PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden)
target_link_libraries(_core PRIVATE hone_static)
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(_core PRIVATE -Wall -Wextra -Wshadow $<$<BOOL:${HONE_WERROR}>:-Werror>)
endif()

# core/opencl.c defines OpenCL's functions, so the system's loader is left out. The library's names
# are hidden, since a process may hold another libhone.
if(APPLE)
  target_link_options(_core PRIVATE "LINKER:-dead_strip_dylibs,-exported_symbol,_PyInit__core")
elseif(UNIX)
  target_link_options(_core PRIVATE "LINKER:--as-needed,--exclude-libs,ALL")
endif()

add_custom_target(command ALL)
add_dependencies(command hone_program)

install(TARGETS _core LIBRARY DESTINATION honeblas)
install(TARGETS hone_program RUNTIME DESTINATION honeblas/bin)
if(HONE_JANSSON_LICENSE)
  get_filename_component(jansson_license "${HONE_JANSSON_LICENSE}" REALPATH)
  install(FILES "${jansson_license}" DESTINATION honeblas/bin RENAME LICENSE.jansson)
endif()

# `hone run` finds these as in any installed tree.
if(TARGET hone_run)
  install(TARGETS hone_run LIBRARY DESTINATION honeblas/lib/hone/run)
  install(TARGETS hone_blas_worker RUNTIME DESTINATION honeblas/lib/hone)
endif()
