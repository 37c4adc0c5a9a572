# What the tests of libblas.so.3 run and load.

add_compile_definitions(_GNU_SOURCE)
set(CMAKE_SKIP_BUILD_RPATH ON)

# One client asks the loader for any libblas.so.3, and the other is bound to the host BLAS.
add_executable(blas_client client.c)
add_dependencies(blas_client hone_blas)
target_link_directories(blas_client PRIVATE "${library_folder}/hone")
target_link_libraries(blas_client PRIVATE -l:libblas.so.3 Threads::Threads m)
add_executable(bound_blas_client client.c)
target_link_libraries(bound_blas_client PRIVATE "${CBLAS_LIBRARY}" Threads::Threads m)

add_library(failing_driver MODULE failing_driver.c)
target_link_libraries(failing_driver PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
add_library(rude_driver MODULE rude_driver.c)
target_link_libraries(rude_driver PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS} m)

add_executable(blas_guest guest.c)
target_link_libraries(blas_guest PRIVATE "${CBLAS_LIBRARY}" Threads::Threads m)

add_library(odd_host SHARED odd_host.c)
set_target_properties(odd_host PROPERTIES NO_SONAME ON)
target_link_options(odd_host PRIVATE LINKER:-soname,libblas.so.3)
add_executable(odd_client odd_client.c)
target_link_libraries(odd_client PRIVATE odd_host)
target_link_options(odd_client PRIVATE LINKER:-z,lazy)

# Debian has OpenBLAS as a libblas.so.3 too, and with 64-bit integers under the same names.
find_path(OPENBLAS_BLAS_DIR libblas.so.3 NO_DEFAULT_PATH
          PATHS "/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-pthread")
if(OPENBLAS_BLAS_DIR)
  add_executable(blas_extensions extensions.c)
  target_link_libraries(blas_extensions PRIVATE "${OPENBLAS_BLAS_DIR}/libblas.so.3" ${CMAKE_DL_LIBS})
  target_link_options(blas_extensions PRIVATE LINKER:-z,now)
endif()
find_library(WIDE_OPENBLAS_LIBRARY libopenblas64.so.0)
if(WIDE_OPENBLAS_LIBRARY)
  add_executable(blas_modules modules.c)
  target_link_libraries(blas_modules PRIVATE ${CMAKE_DL_LIBS})
  add_executable(wide_client integers.c)
  add_library(wide_module MODULE integers.c)
  foreach(target wide_client wide_module)
    target_compile_definitions(${target} PRIVATE INTEGER=int64_t)
    target_link_libraries(${target} PRIVATE "${WIDE_OPENBLAS_LIBRARY}")
  endforeach()
  add_library(narrow_module MODULE integers.c)
  target_compile_definitions(narrow_module PRIVATE INTEGER=int32_t)
  target_link_libraries(narrow_module PRIVATE "${CBLAS_LIBRARY}")
endif()

# Debian keeps the reference BLAS, and its testers, here.
find_path(NETLIB_BLAS_DIR libblas.so.3 NO_DEFAULT_PATH
          PATHS "/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas")
add_dependencies(test_libblas_results hone_blas)
target_link_libraries(test_libblas_results PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(test_libblas_results PRIVATE DROP_IN="$<TARGET_FILE:hone_blas>"
                                                        REFERENCE="${NETLIB_BLAS_DIR}/libblas.so.3")

# The drop-in again, with its calls sent through the fault layer. The test that loads it supplies
# that layer and a clock, and is its worker.
add_library(faulty_blas MODULE)
target_link_options(faulty_blas PRIVATE ${wrapped} LINKER:--wrap=clock_gettime LINKER:--wrap=blas_launch_worker)
target_link_libraries(faulty_blas PRIVATE hone_blas_drop_in hone_blas_library hone_blas_common)
add_library(fortran_host MODULE fortran_host.c)
target_link_libraries(fortran_host PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(fortran_host PRIVATE REFERENCE="${NETLIB_BLAS_DIR}/libblas.so.3")
add_dependencies(test_libblas_faults faulty_blas fortran_host)
set_target_properties(test_libblas_faults PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(test_libblas_faults PRIVATE hone_objects hone_blas_server hone_blas_common)
target_compile_definitions(test_libblas_faults PRIVATE DROP_IN="$<TARGET_FILE:faulty_blas>"
                           FORTRAN_HOST="$<TARGET_FILE:fortran_host>"
                           REFERENCE="${NETLIB_BLAS_DIR}/libblas.so.3")

target_link_libraries(test_libblas_policy PRIVATE hone_blas_common)
target_link_libraries(test_libblas_host_memory PRIVATE hone_objects hone_blas_server hone_blas_common)

# For `hone run`.
function(hone_add_solver target prefix suffix integer library)
  target_compile_definitions(${target} PRIVATE PREFIX=${prefix} SUFFIX=${suffix} INTEGER=${integer}
                                               LIBRARY="${library}")
  target_link_libraries(${target} PRIVATE "${library}" ${CMAKE_DL_LIBS} m)
endfunction()

function(hone_add_renamed_solver name prefix suffix integer real)
  add_library(${name}_lapack SHARED renamed_lapack.c)
  target_compile_definitions(${name}_lapack PRIVATE PREFIX=${prefix} SUFFIX=${suffix} REAL="${real}")
  target_link_libraries(${name}_lapack PRIVATE ${CMAKE_DL_LIBS})
  add_library(${name}_solver MODULE solver.c)
  add_dependencies(${name}_solver ${name}_lapack)
  set_target_properties(${name}_solver PROPERTIES INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
  hone_add_solver(${name}_solver "${prefix}" "${suffix}" ${integer} "$<TARGET_FILE:${name}_lapack>")
endfunction()

if(WIDE_OPENBLAS_LIBRARY AND CBLAS_LIBRARY MATCHES openblas)
  add_executable(lapack_solver solver.c)
  hone_add_solver(lapack_solver "" "" int32_t "${CBLAS_LIBRARY}")
  add_library(narrow_solver MODULE solver.c)
  hone_add_solver(narrow_solver "" "" int32_t "${CBLAS_LIBRARY}")
  add_library(wide_solver MODULE solver.c)
  hone_add_solver(wide_solver "" "" int64_t "${WIDE_OPENBLAS_LIBRARY}")
  hone_add_renamed_solver(suffixed "" 64_ int64_t "${WIDE_OPENBLAS_LIBRARY}")
  hone_add_renamed_solver(scipy scipy_ "" int32_t "${CBLAS_LIBRARY}")
  hone_add_renamed_solver(numpy scipy_ 64_ int64_t "${WIDE_OPENBLAS_LIBRARY}")

  add_executable(lapack_spectra spectra.c)
  hone_add_solver(lapack_spectra "" "" int32_t "${CBLAS_LIBRARY}")
  add_library(numpy_spectra MODULE spectra.c)
  add_dependencies(numpy_spectra numpy_lapack)
  set_target_properties(numpy_spectra PROPERTIES INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
  hone_add_solver(numpy_spectra scipy_ 64_ int64_t "$<TARGET_FILE:numpy_lapack>")

  add_library(jumper MODULE jumper.c)
  target_compile_options(jumper PRIVATE -O2 -fno-sanitize=all)
  target_link_libraries(jumper PRIVATE "${CBLAS_LIBRARY}")

  add_library(lone_cblas SHARED lone_cblas.c)
  add_executable(lone_cblas_client lone_cblas.c)
  target_compile_definitions(lone_cblas_client PRIVATE CLIENT)
  target_link_libraries(lone_cblas_client PRIVATE lone_cblas)
  set_target_properties(lone_cblas_client PROPERTIES ENABLE_EXPORTS ON INSTALL_RPATH "$ORIGIN"
                                                     BUILD_WITH_INSTALL_RPATH ON)

  add_executable(blas_prober prober.c)
  target_link_libraries(blas_prober PRIVATE ${CMAKE_DL_LIBS})
  add_library(prober_module MODULE prober.c)
  target_link_libraries(prober_module PRIVATE ${CMAKE_DL_LIBS})
endif()
