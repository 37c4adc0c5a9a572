# This folder also builds on its own, against an installed Hone:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.16)
project(HoneExamples LANGUAGES C)

if(NOT TARGET Hone::hone)
  find_package(Hone 0.1 REQUIRED)
endif()

foreach(name first_gemm demo conjugate_gradients solve_systems)
  add_executable(${name} ${name}.c)
  target_compile_features(${name} PRIVATE c_std_11)
  target_link_libraries(${name} PRIVATE Hone::hone $<$<BOOL:${UNIX}>:m>)
endforeach()
