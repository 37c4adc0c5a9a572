# How Hone's own code is compiled. None of it reaches a project that includes Hone.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Only CLBlast's templates are in C++, and they are left out where there is no compiler for it.
if(HONE_BUILD_DROP_INS)
  include(CheckLanguage)
  check_language(CXX)
  if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
    set(CMAKE_CXX_STANDARD 11)
    set(CMAKE_CXX_EXTENSIONS OFF)
  endif()
endif()

add_compile_definitions(CL_TARGET_OPENCL_VERSION=120)
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${HONE_WERROR}>:-Werror>
                      "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
endif()

include(CheckCCompilerFlag)
set(CMAKE_REQUIRED_QUIET ON)

# Takes a quarter off a short call's host time, most of which goes into filling small structs: GCC's
# `rep stos` and paired stores stall there.
function(hone_shorten_calls target)
  if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    return()
  endif()
  foreach(flag -fno-tree-slp-vectorize -fno-plt -fno-semantic-interposition)
    string(MAKE_C_IDENTIFIER "HONE_HAS${flag}" accepted)
    check_c_compiler_flag(${flag} ${accepted})
    if(${accepted})
      target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:${flag}>)
    endif()
  endforeach()
  # In a file, since clangd and clang-tidy read these commands, and would stop at the flag.
  check_c_compiler_flag(-mstringop-strategy=libcall HONE_HAS_stringop_strategy)
  if(HONE_HAS_stringop_strategy)
    set(specs "-specs=${PROJECT_SOURCE_DIR}/cmake/no_rep_stos.specs")
    target_compile_options(
      ${target} PRIVATE "$<$<COMPILE_LANGUAGE:C>:${specs};-Wno-unused-command-line-argument>")
  endif()
endfunction()

# A short call runs through a dozen files' code, which each enqueue pushes out of the CPU's caches.
# Optimised as a whole, a shared library has less of it to fetch. Only GCC was measured.
set(can_optimise_as_whole OFF)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND CMAKE_C_COMPILER_ID STREQUAL "GNU"
   AND CMAKE_BUILD_TYPE MATCHES "^Rel" AND NOT DEFINED CMAKE_INTERPROCEDURAL_OPTIMIZATION)
  include(CheckCSourceCompiles)
  set(CMAKE_REQUIRED_FLAGS -flto=auto)
  check_c_source_compiles("int main(void) { return 0; }" HONE_HAS_lto)
  unset(CMAKE_REQUIRED_FLAGS)
  set(can_optimise_as_whole ${HONE_HAS_lto})
endif()

# CMake's own property would add a flag at which clangd and clang-tidy stop.
function(hone_optimise_as_whole target)
  if(can_optimise_as_whole)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:-flto>)
    target_link_options(${target} PRIVATE -flto=auto)
  endif()
endfunction()
