# The measuring programs of docs/performance.md and docs/blas.md. They are built with the tests.

add_executable(launch_cost launch_cost.c)
target_link_libraries(launch_cost PRIVATE hone_cli)

add_executable(blas_speed blas_speed.c)
target_link_libraries(blas_speed PRIVATE ${CMAKE_DL_LIBS} m)
find_package(OpenMP QUIET COMPONENTS C)
if(OpenMP_C_FOUND)
  target_link_libraries(blas_speed PRIVATE OpenMP::OpenMP_C)
endif()
