# Writes OUTPUT.c and OUTPUT.h, which hold each NAME.cl of kernels/ and kernels/nvidia/ as
# `hn_NAME_source`, and each of kernels/cpu/ as `hn_cpu_NAME_source`.
# Run as: cmake -DKERNELS=dir -DOUTPUT=path -P embed_kernels.cmake
cmake_minimum_required(VERSION 3.16)

# Replaces each #include by the file's text, honouring #pragma once.
function(expand path result)
  file(READ "${KERNELS}/${path}" text)
  set(seen "")
  while(text MATCHES "#include \"([^\"]+)\"\n")
    set(line "${CMAKE_MATCH_0}")
    set(name "${CMAKE_MATCH_1}")
    set(included "")
    if(NOT name IN_LIST seen)
      file(READ "${KERNELS}/${name}" included)
      if(included MATCHES "#pragma once")
        list(APPEND seen "${name}")
      endif()
      string(REPLACE "#pragma once\n" "" included "${included}")
    endif()
    string(FIND "${text}" "${line}" start)
    string(LENGTH "${line}" length)
    math(EXPR end "${start} + ${length}")
    string(SUBSTRING "${text}" 0 ${start} before)
    string(SUBSTRING "${text}" ${end} -1 after)
    set(text "${before}${included}${after}")
  endwhile()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

set(header "// Generated from kernels/.\n#include \"runtime/variant.h\"\n")
set(source "${header}")
file(GLOB kernels RELATIVE "${KERNELS}" "${KERNELS}/*.cl" "${KERNELS}/cpu/*.cl"
                                        "${KERNELS}/nvidia/*.cl")
foreach(kernel IN LISTS kernels)
  string(REPLACE "cpu/" "cpu_" name "${kernel}")
  get_filename_component(name "${name}" NAME_WE)
  expand("${kernel}" text)
  # Bytes, since C limits the length of a string literal.
  file(WRITE "${OUTPUT}.expanded" "${text}")
  file(READ "${OUTPUT}.expanded" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(COMPARE EQUAL "${kernel}" "nvidia/${name}.cl" has_ptx)
  string(APPEND header "extern const hn_source hn_${name}_source;\n")
  string(APPEND source "static const unsigned char ${name}_text[] = {${bytes}0};\n"
         "const hn_source hn_${name}_source = "
         "{\"${name}\", (const char *)${name}_text, ${has_ptx}};\n")
endforeach()
file(REMOVE "${OUTPUT}.expanded")
file(WRITE "${OUTPUT}.c" "${source}")
file(WRITE "${OUTPUT}.h" "${header}")
