# This folder also builds on its own, against an installed Hone:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.16)
project(HoneExamples LANGUAGES C)

if(NOT TARGET Hone::hone)
  find_package(Hone 0.1 REQUIRED)
endif()

add_executable(first_gemm first_gemm.c)
target_link_libraries(first_gemm PRIVATE Hone::hone)

add_executable(demo demo.c)
target_compile_features(demo PRIVATE c_std_11)
target_link_libraries(demo PRIVATE Hone::hone m)
