# What the tests of libblas.so.3 run and load.

# One client asks the loader for any libblas.so.3, and the other is bound to the host BLAS.
add_executable(blas_client client.c)
target_link_libraries(blas_client PRIVATE hone_blas Threads::Threads m)
set_target_properties(blas_client PROPERTIES SKIP_BUILD_RPATH ON)
add_executable(bound_blas_client client.c)
target_link_libraries(bound_blas_client PRIVATE "${CBLAS_LIBRARY}" Threads::Threads m)

add_library(failing_driver MODULE failing_driver.c)
target_link_libraries(failing_driver PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
add_library(odd_host MODULE odd_host.c)

# Debian keeps the reference BLAS, and its testers, here.
find_path(NETLIB_BLAS_DIR libblas.so.3 NO_DEFAULT_PATH
          PATHS "/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas")
add_dependencies(test_libblas_results hone_blas)
target_link_libraries(test_libblas_results PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(test_libblas_results PRIVATE DROP_IN="$<TARGET_FILE:hone_blas>"
                                                        REFERENCE="${NETLIB_BLAS_DIR}/libblas.so.3")

# The drop-in again, with its calls sent through the fault layer. The test that loads it supplies
# that layer, a clock, and Hone.
add_library(faulty_blas MODULE $<TARGET_OBJECTS:hone_blas>)
target_link_options(faulty_blas PRIVATE ${wrapped} LINKER:--wrap=clock_gettime)
target_link_libraries(faulty_blas PRIVATE Threads::Threads ${CMAKE_DL_LIBS} m)
add_dependencies(test_libblas_faults faulty_blas)
set_target_properties(test_libblas_faults PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(test_libblas_faults PRIVATE hone_objects ${CMAKE_DL_LIBS})
target_compile_definitions(test_libblas_faults PRIVATE DROP_IN="$<TARGET_FILE:faulty_blas>")
