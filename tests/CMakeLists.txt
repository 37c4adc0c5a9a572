# The folders mirror the source. Each test_*.c is a cmocka program. Each test_*.sh is given the build
# folder. Either may exit with 77 to be counted as skipped.

# A driver for the OpenCL loader, which finds it through OCL_ICD_VENDORS=build/tests/vendors.
file(GLOB mock CONFIGURE_DEPENDS "mock/*.c")
add_library(mock_driver SHARED ${mock})
target_include_directories(mock_driver PRIVATE . ../include ../src ../backends ${OpenCL_INCLUDE_DIRS})
target_compile_options(mock_driver PRIVATE -Wno-unused-parameter)
set(mock_vendors "${CMAKE_CURRENT_BINARY_DIR}/vendors")
file(GENERATE OUTPUT "${mock_vendors}/mock.icd" CONTENT "$<TARGET_FILE:mock_driver>\n")

file(GLOB support CONFIGURE_DEPENDS "support/*.c")
add_library(hone_test_support STATIC ${support})
target_include_directories(hone_test_support PUBLIC . "${CMOCKA_INCLUDE_DIR}")
target_compile_definitions(hone_test_support
                           PUBLIC HONE_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data"
                                  HONE_MOCK_VENDORS="${mock_vendors}")
target_include_directories(hone_test_support SYSTEM PRIVATE "${CBLAS_INCLUDE_DIR}")
target_link_libraries(hone_test_support PUBLIC hone_cli mock_driver "${CMOCKA_LIBRARY}"
                                        PRIVATE "${CBLAS_LIBRARY}")

# The linker sends the calls of each function that layer.c lists through it.
add_library(fault_layer STATIC faults/layer.c faults/sweep.c)
target_link_libraries(fault_layer PUBLIC hone_test_support)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS faults/layer.c)
file(STRINGS faults/layer.c wrapped REGEX "^(ALLOCATES|LISTS|STARTS|CREATES|FINDS|ACTS|RELEASES)\\(")
list(TRANSFORM wrapped REPLACE "^[A-Z]+\\(([A-Za-z_]+).*" "LINKER:--wrap=\\1")
target_link_options(fault_layer INTERFACE ${wrapped})

add_library(faulty_driver MODULE cli/faulty_driver.c)
target_link_libraries(faulty_driver PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})

# For scripts/emulate.
file(GLOB emulation CONFIGURE_DEPENDS "emulation/*.c")
add_library(emulated_gpu MODULE ${emulation})
target_compile_definitions(emulated_gpu PRIVATE
                           INSTRUCTIONS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/emulation/instructions")
target_link_libraries(emulated_gpu PRIVATE OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})

# A test has a data folder of its own. All share the compiled kernels, which take most of the time.
set(HONE_TEST_CACHE "${CMAKE_CURRENT_BINARY_DIR}/cache" CACHE PATH "The tests' XDG_CACHE_HOME")
function(hone_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set(environment "XDG_DATA_HOME=${CMAKE_CURRENT_BINARY_DIR}/data/${name}"
                  "XDG_CACHE_HOME=${HONE_TEST_CACHE}" HONE_LOG= HONE_RECORD=)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
endfunction()

file(GLOB_RECURSE programs CONFIGURE_DEPENDS "test_*.c" "test_*.cpp")
if(NOT CMAKE_CXX_COMPILER_LOADED)
  list(FILTER programs EXCLUDE REGEX "cpp$")
endif()
if(NOT TARGET hone_blas)
  list(FILTER programs EXCLUDE REGEX "/test_libblas[^/]*$")
endif()
foreach(source IN LISTS programs)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE hone_test_support)
  if(name MATCHES "^test_(clblast|endurance|threads)")
    target_link_libraries(${name} PRIVATE hone_clblast)
  endif()
  if(name MATCHES "^test_(libblas_)?faults|^test_timer")
    target_link_libraries(${name} PRIVATE fault_layer)
  endif()
  hone_add_test(${name} ${name})
endforeach()

# The drop-in is linked in, so that its own calls pass through the layer.
if(TARGET test_faults_clblast)
  target_sources(test_faults_clblast PRIVATE
                 "$<FILTER:$<TARGET_OBJECTS:hone_clblast>,EXCLUDE,mutex>")
  target_include_directories(test_faults_clblast PRIVATE ../compat)
endif()

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS "test_*.sh")
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  hone_add_test(${name} bash "${script}" "${PROJECT_BINARY_DIR}")
endforeach()

# For scripts/check-front-end.
add_executable(list_variants EXCLUDE_FROM_ALL backends/list_variants.c)
target_link_libraries(list_variants PRIVATE hone_test_support)

# For scripts/fuzz.
add_executable(fuzz EXCLUDE_FROM_ALL fuzz/main.c)
target_link_libraries(fuzz PRIVATE hone_test_support -fsanitize=fuzzer)

if(TARGET hone_blas)
  add_subdirectory(libblas)
endif()

# For test_ptx and scripts/machine-code.
add_executable(list_kernels "${PROJECT_SOURCE_DIR}/scripts/list_kernels.c")
target_link_libraries(list_kernels PRIVATE hone_cli -Wl,--wrap=hn_compile)

add_subdirectory(../benchmarks "${PROJECT_BINARY_DIR}/benchmarks")

# The longest start first, so that the others run beside them.
set_tests_properties(test_results test_db_kernels test_parameters test_gemm_edges test_ptx
                     test_cpu_solvers test_faults test_libblas_netlib test_python test_tune
                     test_subproject PROPERTIES COST 1000)
